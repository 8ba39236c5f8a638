"""Uploading this election's booth lists."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import pandas as pd

from elections import saving
from elections.importers.base import StudyImporter, extent, listed
from elections.stats import booth_lists
from elections.stats.layouts import BOOTHS
from foundation.tables.layout import Layout, Source
from foundation.tables.origin import file_of
from foundation.tables.reading import headings
from foundation.uploads.importer import Preview


class BoothsImporter(StudyImporter):
    title = "Booth lists"
    help = (
        "One row a booth, for the whole country or only the seats or segments that were drawn. Each file replaces the "
        "segments it names. Further columns headed by a party are taken as these booths' votes last time."
    )
    layout = BOOTHS
    many = True

    def parties(self, labels: Iterable[str], only_known: Collection[str]) -> dict[str, str]:
        found = self.settler.parties(labels, only_known=only_known)
        self.say_how_read(found)
        return found

    def read(self, sources: list[Source]) -> pd.DataFrame:
        lists = []
        for place, source in enumerate(sources):

            def progress(done: float, place: int = place) -> None:
                self.report(0.7 * (place + done) / len(sources), f"Reading {sources[place].name}")

            frame = booth_lists.read(source, self.parties, self.matches, progress, self.layout_of(source, BOOTHS))
            self.report(0.7 * (place + 1) / len(sources), "Checking the booths")
            lists.append(booth_lists.check(self.in_study(self.with_state(frame))))
        return booth_lists.joined(lists)

    def layout_of(self, source: Source, layout: Layout) -> Layout:
        """A state's own list seldom names the state."""
        if "state" in layout.match(headings(source, layout, self.matches), self.matches):
            return layout
        return replace(layout, columns=[replace(c, required=False) if c.name == "state" else c for c in layout.columns])

    def with_state(self, frame: pd.DataFrame) -> pd.DataFrame:
        if frame.state.iloc[0] or not self.states:
            return frame
        choices = {state: state for state in self.states}
        self.warnings.append(f"{file_of(frame)} has no column for the state. Check the one chosen below.")
        return frame.assign(state=self.ask(f"The state of {file_of(frame)}", choices, self.states[0]))

    def preview(self, content: pd.DataFrame) -> Preview:
        facts = [f"{len(content):,} booths for {extent(content)}, with {content.electors.sum():,.0f} electors"]
        if parties := booth_lists.parties_of(content):
            facts.append(f"Past votes of {listed(parties, 20)}")
        if unknown := (content.electors.fillna(0) == 0).sum():
            self.warnings.append(f"{unknown:,} booths have no count of electors.")
        self.warnings.extend(self.shortfalls(content))
        return Preview.of(content, facts, self.warnings)

    def shortfalls(self, content: pd.DataFrame) -> list[str]:
        """A seat whose list is incomplete would be sampled from the part listed only."""
        seats, totals = saving.seats_by_key(self.study), content.groupby(["state", "seat"]).electors.sum()
        short = [
            f"{seats[key]} ({total / electors:.0%})"
            for key, total in totals.items()
            if (electors := seats[key].electors) and 0 < total < 0.8 * electors
        ]
        return [f"These seats' booths hold only part of their electors: {listed(short)}."] if short else []

    def save(self, content: pd.DataFrame) -> str:
        saving.save_booths(self.study, content)
        return self.study.url("booth-lists")
