"""What every election upload shares: writing states and parties as the rest of the study does."""

from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from elections.names import Names
from elections.saving import seats_of
from elections.stats.spellings import closest
from foundation.errors import InputError
from foundation.tables.layout import plain
from foundation.tables.origin import file_of
from foundation.uploads.importer import Importer

MOST_STATES = 100


class StudyImporter(Importer):
    @cached_property
    def warnings(self) -> list[str]:
        """What reading left out or changed, for the preview."""
        return []

    @cached_property
    def states(self) -> list[str]:
        return self.study.seats.states()

    def in_study(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows of the study's own states, in its spellings. A seat that the study does not have is refused."""
        if not self.states:
            raise InputError("Upload the candidates first: they tell Postpoll which seats there are.")
        frame = self.respelt(frame, keep_unknown=False)
        if frame.empty:
            cause = f"names none of this study's states ({listed(self.states)})"
            raise InputError(cause, file=file_of(frame), column="state")
        if "seat" in frame:
            seats_of(self.study, frame[frame.seat != ""])
        return frame

    def respelt(self, frame: pd.DataFrame, keep_unknown: bool = True) -> pd.DataFrame:
        """Apply the spellings already agreed, and ask about a state that may be one of the study's by another name."""
        names = Names(self.study)
        states = {state: names.states.today(state) for state in frame.state.unique()}
        unknown = [state for state in states if states[state] not in self.states]
        if self.states and len(unknown) > MOST_STATES:
            raise InputError(f"has {len(states):,} different states", file=file_of(frame), column="state")
        unmet = [state for state in self.states if state not in states.values()]
        for state in unknown:
            guess, otherwise = closest(state, unmet), state if keep_unknown else ""
            choices = {otherwise: "Another state" if keep_unknown else "Leave its rows out"}
            if guess or (unmet and not keep_unknown):
                choices |= {other: other for other in unmet}
                states[state] = self.ask(f"The file's state “{state}” is", choices, guess or otherwise)
            else:
                states[state] = otherwise
        if any(state != ours for state, ours in states.items()):
            frame = frame.assign(state=frame.state.map(states))
        if left_out := [state for state in states if not states[state]]:
            rows = frame.state == ""
            self.warnings.append(f"Left out: {rows.sum():,} row(s) of {listed(left_out)}, not in this study.")
            frame = frame[~rows]
        if "party" in frame:
            today = {party: names.parties.today(party) for party in frame.party.unique()}
            ours = {party: party if plain(party) == plain(name) else name for party, name in today.items()}
            frame = frame.assign(party=frame.party.map(ours))
            if changed := [f"{party} as {ours[party]}" for party in ours if ours[party] != party]:
                self.warnings.append(f"As agreed under “Match the files”, this reads {listed(changed)}.")
        return frame


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def extent(frame: pd.DataFrame) -> str:
    """Such as "543 seats in 36 states"."""
    seats, states = len(frame[["state", "seat"]].drop_duplicates()), frame.state.unique()
    return f"{seats:,} seat{'s' * (seats != 1)} in {states[0] if len(states) == 1 else f'{len(states)} states'}"
