"""The phone app's size, and how soon the next question is painted with the CPU slowed six times.

Run `pytest -s -q benchmarks/phone.py`. It borrows the tests' server and browser, and
reads the WHO form from POSTPOLL_REFERENCE_DATA.
"""

import gzip
import os

import numpy as np
import pytest

from foundation.tables.layout import Source
from surveys.phone.shell import app_files
from surveys.questionnaires.versions import publish, publish_default

pytest_plugins = ["tests.conftest", "tests.surveys.phone.conftest"]
SLOWDOWN = 6


def test_size():
    files = app_files().values()
    compressed = sum(len(gzip.compress(content)) for content in files)
    print(
        f"\n{len(files)} files: {sum(map(len, files)) / 1000:.1f} kB, or {compressed / 1000:.1f} kB gzipped one by one"
    )


@pytest.mark.parametrize("form", ["standard", "WHO"])
def test_next_question(new_phone, fieldwork, card, reference_data, form):
    if form == "WHO":
        publish(fieldwork.wave, Source.from_path(next(reference_data.rglob("whova_form.xlsx"))))
    else:
        publish_default(fieldwork.wave)
    phone = new_phone().sign_in(card)
    phone.tap("Booth 007")
    phone.begin("North voter 0")
    phone.page.context.new_cdp_session(phone.page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    waits = list(phone.answer_everything().values())
    median, high, worst = np.percentile(waits, [50, 95, 100])
    print(
        f"\n{form} form, {len(waits)} questions, from Next to paint: median {median:.0f} ms, "
        f"95th percentile {high:.0f} ms, worst {worst:.0f} ms (load average {os.getloadavg()[0]:.1f})"
    )
