"""The upload: it reads the file, seals each vote, and hands the interviews to the same intake that phones use."""

import base64
import json
import re
import uuid
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, time

import pandas as pd
from django import forms
from django.utils import timezone

from elections.importers.base import StudyImporter
from elections.stats.layouts import BOOTH, SEAT, SEGMENT, STATE
from foundation.errors import InputError
from foundation.tables.layout import Column, Layout, Source, plain
from foundation.tables.reading import headings, read_table, refuse
from foundation.uploads.importer import Preview
from sampling.models import Wave
from surveys.ballots.keys import fieldwork_open, public_key
from surveys.ballots.seal import seal
from surveys.imports import answers, marks, places
from surveys.intake.batch import Sender
from surveys.intake.receiving import receive_all
from surveys.models import Outcome
from surveys.questionnaires.versions import publish

MOST_ROWS = 50_000
DATES = ("interview date", "today", "start", "start time", "SubmissionDate", "_submission_time")
INTERVIEWS = Layout(
    "interviews",
    (
        STATE,
        replace(SEAT, aliases=(*SEAT.aliases, "constituency"), help="The seat's number or name"),
        SEGMENT,
        replace(BOOTH, help="The booth's number, or any key that is unique in its seat"),
        Column("vote", blank=True, aliases=("voted for", "ballot"), help="Ballot serial, party or name", example="3"),
        Column("ink", required=False, aliases=("ink mark",), help="Yes, no, or blank if not shown", example="yes"),
        Column("voted", required=False, help="Whether they say they voted: yes or no", example="yes"),
        Column("date", "date", required=False, aliases=DATES, example="2026-04-21"),
        Column("weight", "number", required=False, minimum=1e-9, maximum=1e12, help="Before raking"),
        Column("list serial", "integer", required=False, aliases=("voter serial",), help="If Postpoll drew the sample"),
        Column("id", required=False, aliases=("instanceID", "_uuid", "KEY"), help="So that none is imported twice"),
        Column(
            "review", required=False, aliases=("ReviewState", "_validation_status"), help="Rejected rows are skipped"
        ),
    ),
    keep_others=True,
)
REJECTED = {"rejected", "notapproved", "validationstatusnotapproved"}


@dataclass(frozen=True)
class Collected:
    wave: Wave
    rows: pd.DataFrame  # those that are new, each with its `seat_id`, `visit`, `paper` and `serial`
    answers: answers.Answers
    skipped: int


class InterviewImporter(StudyImporter):
    title = "Interviews collected elsewhere"
    help = (
        "A CSV or Excel export from ODK or Kobo, or your own spreadsheet, with one row an interview. Votes are sealed "
        "as they are saved. Other columns are matched to the wave's questionnaire; if it has none, one is made from "
        "them. Free text and locations are never kept."
    )
    layout = INTERVIEWS

    def fields(self) -> dict[str, forms.Field]:
        waves = [(wave.pk, wave.name) for wave in self.study.waves.reverse()]
        return {"wave": forms.TypedChoiceField(choices=waves, coerce=int)} if waves else {}

    def read(self, sources: list[Source]) -> Collected:
        wave = self.study.waves.filter(pk=self.options.get("wave", 0)).first()
        if wave is None:
            raise InputError("The study has no wave to put these interviews in. Add one on the Waves page.")
        if not fieldwork_open(self.study):
            raise InputError("Votes can be sealed only once the ballot key is backed up, on the Ballot key page.")
        rows = read_table(sources[0], INTERVIEWS, self._matches(sources[0]))
        if len(rows) > MOST_ROWS:
            raise InputError(f"has more than the limit of {MOST_ROWS:,} rows. Split it", file=sources[0].name)
        given = len(rows)
        rows = rows[~rows["review"].map(plain).isin(REJECTED)]
        refuse(rows, (rows["id"] != "") & rows["id"].duplicated(), "id", "an earlier row has the same id")
        others = rows.drop(columns=[column.name for column in INTERVIEWS.columns])
        rows = rows.drop(columns=others.columns)
        found = answers.read(wave, others, self.ask)
        rows = marks.read(self.study, places.read(wave, self.respelt(rows), self.warnings), wave.kind, self.warnings)
        today = pd.Timestamp(self.study.field_day(timezone.now()))
        refuse(rows, rows["date"] > today, "date", "is in the future")
        rows["visit"] = _visit_ids(wave, rows, found)
        if undated := rows["date"].isna().sum():
            self.warnings.append(f"{undated:,} rows have no date, so checks and the methods report will use today.")
        rows = rows[~rows["visit"].isin(set(wave.visits.values_list("pk", flat=True)))].fillna({"date": today})
        return Collected(wave, rows, found, given - len(rows))

    def preview(self, content: Collected) -> Preview:
        rows = content.rows
        facts = [
            f"{len(rows):,} new interviews for {content.wave}, in {rows['seat_id'].nunique():,} seats.",
            f"{rows['serial'].count():,} have a vote. No vote is shown here, and the file is deleted once it is saved.",
        ]
        if content.skipped:
            facts.append(f"{content.skipped:,} rows are skipped, as already imported or rejected in review.")
        return Preview(facts, self.warnings, ["Column", "What happens to it"], content.answers.fates)

    def prepare(self, content: Collected) -> Collected:
        key, secret, seals = public_key(self.study), content.answers.secret, []
        for done, row in enumerate(content.rows.itertuples()):
            self.report(0.9 * done / len(content.rows), "Sealing the votes")
            serial = None if pd.isna(row.serial) else int(row.serial)
            seals.append(base64.b64encode(seal(key, row.visit, row.paper, serial, secret[row.Index])).decode())
        return replace(content, rows=content.rows.assign(seal=seals))

    def save(self, content: Collected) -> str:
        wave, found = content.wave, content.answers
        form = publish(wave, found.questionnaire) if found.questionnaire else wave.forms.last()
        records = [
            {
                "id": str(row.visit),
                "booth": row.sampled_booth,
                "person": row.person or None,
                "outcome": Outcome.INTERVIEWED.value,
                "form": form.pk if form else None,
                "answers": found.clear[row.Index],
                "voted": row.voted,
                "ink": row.ink,
                "paper": row.paper,
                "seal": row.seal,
                "started_at": datetime.combine(row.date.date(), time.min, self.study.zone).isoformat(),
            }
            for row in places.save(wave, content.rows).itertuples()
        ]
        receipts = receive_all(records, Sender(self.study, self.user, desk=True))
        failed = [receipt["status"] != "stored" for receipt in receipts]
        refuse(content.rows, failed, "", "could not be stored, so nothing was")
        return f"{self.study.url('weights')}?wave={wave.pk}"

    def _matches(self, source: Source) -> dict[str, str]:
        """ODK and Kobo put a question's groups before its name."""
        found = headings(source, INTERVIEWS)
        whole = INTERVIEWS.match(found, self.matches)
        endings = {re.split("[/-]", heading)[-1]: heading for heading in found if heading not in whole.values()}
        return (
            {name: endings[ending] for name, ending in INTERVIEWS.match(list(endings)).items()} | whole | self.matches
        )


def _visit_ids(wave: Wave, rows: pd.DataFrame, found: answers.Answers) -> list[uuid.UUID]:
    """From the file's own ids, or else from what a row says. Never from a vote, which the id would then give away."""
    namespace = uuid.uuid5(uuid.NAMESPACE_OID, f"{wave.study.created_at.timestamp()} {wave.pk}")
    seen: Counter[str] = Counter()
    ids = []
    for row in rows.itertuples():
        said = [row.seat_id, row.segment, row.booth, str(row.date), found.clear[row.Index]]
        name = row.id.removeprefix("uuid:") or json.dumps(said, sort_keys=True)
        seen[name] += 1
        ids.append(uuid.uuid5(namespace, f"{name} {seen[name]}"))
    return ids
