"""Tables as spreadsheets: one alone, or the book of every item by the main groups."""

import uuid

import pandas as pd
from django.core.files.base import ContentFile

from foundation.errors import InputError
from foundation.jobs.tasks import Priority, task
from foundation.models import Job
from foundation.tables.writing import xlsx_bytes
from surveys.ballots.keys import encrypt
from surveys.estimates.credits import credits
from surveys.estimates.storage import coded_of
from surveys.estimates.subjects import Subject
from surveys.models import Analysis
from surveys.stats.items import FEWEST
from surveys.stats.tables import Figure, Table, tabulate

BANNERS = ("vote", "state", "phase", "wave", "census_")
READING = (
    "Figures are weighted column percentages, each with its 95% interval. A column of fewer than "
    f"{FEWEST} people is withheld, and pooled with others so that it cannot be worked out by subtraction. The test is "
    "Rao and Scott's, of whether the columns differ."
)


@task("make-book", Priority.SLOW, supersedes=True)
def build(job: Job, wave_id: int | None) -> None:
    analysis = job.study.analyses.get(wave=wave_id)
    coded = coded_of(analysis)
    about = [*credits(job.study), *analysis.statement, ("Reading the tables", READING)]
    sheets = {"Methods": pd.DataFrame(about, columns=[job.study.name, str(Subject(job.study, analysis.wave))])}
    banners = [item for item in coded.items.values() if item.name.startswith(BANNERS) and item.name != "voted"]
    for place, banner in enumerate(banners):
        job.report(place / len(banners), f"Tables by {banner.label.lower()}")
        tables = [as_frame(tabulate(coded, name, banner.name)) for name in coded.items if name != banner.name]
        sheets[f"By {banner.name.removeprefix('census_')}"] = pd.concat(tables, ignore_index=True)
    analysis.book.save(uuid.uuid4().hex, ContentFile(encrypt(job.study, xlsx_bytes(sheets))), save=False)
    with job.saving():
        if not Analysis.objects.filter(pk=analysis.pk).update(book=analysis.book.name):
            analysis.book.delete(save=False)
            raise InputError("The wave was weighted again meanwhile. Ask for the book once more.")


def as_frame(table: Table) -> pd.DataFrame:
    averaged = table.columns[0].mean is not None
    labels = [*table.answers, *["Mean"] * averaged, "People"]
    cells: dict[str, list] = {"Question": [table.title] * len(labels), "Answer": labels}
    for column in table.columns:
        figures = [_cells(figure, 100) for figure in column.shares] + ([_cells(column.mean, 1)] if column.mean else [])
        figures = figures or [("Withheld", "")] * (len(labels) - 1)
        heading = column.label if column.label not in cells else f"{column.label} ({len(cells) // 2})"
        cells[heading], cells[f"{heading}, 95%"] = map(
            list, zip(*figures, (column.people or "Withheld", ""), strict=True)
        )
    test = f"p = {table.test.p_value:.3g}" if table.test else ""
    frame = pd.DataFrame(cells, dtype=object)
    frame.insert(
        2, "Base and test", [""] * (len(labels) - 1) + [" ".join([f"{table.base}.", *table.notes, test]).strip()], True
    )
    return frame


def _cells(figure: Figure, scale: int) -> tuple[float | str, str]:
    known = figure.low is not None and figure.high is not None
    interval = f"{scale * (figure.low or 0):.1f} to {scale * (figure.high or 0):.1f}" if known else ""
    return round(scale * figure.estimate, 1), interval
