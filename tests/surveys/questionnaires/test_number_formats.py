"""Labels and codes are read as the sheet shows them."""

import io
from datetime import datetime, time
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

from foundation.errors import InputError
from foundation.tables.layout import Source
from surveys.questionnaires.compiling import compile_form
from surveys.questionnaires.number_formats import shown

SURVEY = [["type", "name", "label", "relevant", "default"], ["select_one rate", "rate", "Which?"]]
CHOICES = [["list_name", "name", "label"], ["rate", "a", (2, "0.00")], ["rate", (0.5, "0%"), (0.25, "0%")]]
CHOICES += [["rate", (7, "000"), "Ward seven"], ["rate", True, (1500, "#,##0")]]
READ = [("a", "2.00"), ("0.5", "25%"), ("007", "Ward seven"), ("TRUE", "1,500")]


def xlsx(*more, corner=0):
    data = io.BytesIO()
    with Workbook(data) as book:
        for title, rows in {"survey": [*SURVEY, *more], "choices": CHOICES}.items():
            sheet = book.add_worksheet(title)
            for row, cells in enumerate(rows, corner):
                for column, cell in enumerate(cells, corner):
                    value, layout = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(row, column, value, book.add_format({"num_format": layout}))
    return Source("form.xlsx", data.getvalue())


def choices(source):
    return [(choice["name"], *choice["label"]) for choice in compile_form(source).definition["lists"]["rate"]]


@pytest.mark.parametrize("corner", [0, 2])
def test_labels_and_codes_are_as_the_sheet_shows_them(corner):
    assert choices(xlsx(corner=corner)) == READ


def test_a_default_keeps_its_value():
    rows = [["decimal", "share", "Share?", "", (0.25, "0%")], ["date", "day", "Day?", "", (45000, "d mmm")]]
    assert [row.get("default") for row in compile_form(xlsx(*rows)).definition["questions"]] == [
        None,
        "0.25",
        "2023-03-15",
    ]


def test_a_rule_that_spells_a_code_without_its_zeros_is_refused():
    with pytest.raises(InputError, match="row 3.*the choice of rate is written “007”, not “7”"):
        compile_form(xlsx(["text", "why", "Why?", "selected(${rate}, '7')"]))


def test_an_opendocument_sheet_is_read_as_it_shows():
    def row(*texts, more=""):
        cells = [
            f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' for text in texts
        ]
        return f"<table:table-row>{''.join(cells)}{more}</table:table-row>"

    seven = '<table:table-cell office:value-type="float" office:value="7" table:number-columns-repeated="2">'
    sheets = {"survey": row(*SURVEY[0]) + row(*SURVEY[1])}
    sheets["choices"] = row(*CHOICES[0]) + row("rate", more=f"{seven}<text:p>007</text:p></table:table-cell>")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    tables = "".join(f'<table:table table:name="{title}">{rows}</table:table>' for title, rows in sheets.items())
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{tables}</office:document-content>")
    assert choices(Source("form.ods", data.getvalue())) == [("007", "007")]


@pytest.mark.parametrize(
    ("value", "layout", "text"),
    [
        (2.5, "General", None),
        (1.005, "0.00", "1.01"),
        (0.125, "0.0%", "12.5%"),
        (0.5, "#.##", ".5"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-5, "0_);[Red]\\(0\\)", "(5)"),
        (0, '0;-0;"none"', "none"),
        (5000, "[$₹-4009]\\ #,##0", "₹ 5,000"),
        (18, 'General" years"', "18 years"),
        (25000, '0,"k"', "25k"),
        (1234, "000-000", "001-234"),
        (1.5, "# ?/?", "1 1/2"),
        (12345678901, "0.00E+00", None),
        (datetime(2024, 5, 1), "d-mmm", "1-May"),
        (datetime(2024, 5, 1), "mm-dd-yy", "2024-05-01"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    ],
)
def test_a_value_is_shown_by_its_format(value, layout, text):
    assert shown(value, layout) == text
