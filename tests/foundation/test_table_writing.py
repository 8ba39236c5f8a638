import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from foundation.tables.layout import Column, Layout, Source
from foundation.tables.reading import read_table
from foundation.tables.writing import csv_bytes, template, xlsx_bytes

LAYOUT = Layout("answers", [Column("answer", example="yes"), Column("change", "integer", example="-5")])
FRAME = pd.DataFrame({"answer": ["=1+1", "{=1+1}", "@A1", "007", "हिन्दी"], "change": [-5, 1, 2, 3, 4]})


def test_csv_disarms_formulas_and_leaves_numbers():
    assert csv_bytes(FRAME).decode().splitlines()[:2] == ["\ufeffanswer,change", "'=1+1,-5"]


def test_a_workbook_holds_text_as_text():
    book = load_workbook(io.BytesIO(xlsx_bytes({"a/b": FRAME, "A B": FRAME})))
    assert book.sheetnames == ["a b", "A B 2"]
    assert {cell.data_type for cell in book["a b"]["A"]} == {"s"}
    assert book["a b"]["B2"].value == -5


@pytest.mark.parametrize("write", [csv_bytes, lambda frame: xlsx_bytes({"Sheet": frame})])
def test_a_download_reads_back_unchanged(write):
    assert read_table(Source("file", write(FRAME)), LAYOUT).to_numpy().tolist() == FRAME.to_numpy().tolist()


def test_a_template_can_be_uploaded_as_it_is():
    assert read_table(Source("file", template(LAYOUT.columns)), LAYOUT).to_numpy().tolist() == [["yes", -5]]


@settings(max_examples=100, deadline=None)
@given(st.lists(st.text(',;"\n\t |=-aक').map(lambda text: f"={text}x"), min_size=1, max_size=4))
def test_any_text_survives_the_round_trip(answers):
    data = csv_bytes(pd.DataFrame({"answer": answers, "change": 1}))
    assert read_table(Source("file", data), LAYOUT).answer.tolist() == answers
