"""An imported row's ink mark, and whether the person says that they voted."""

import pandas as pd

from foundation.tables.layout import plain
from foundation.tables.reading import refuse
from sampling.models import Wave
from surveys.imports import missing
from surveys.imports.cells import NO, YES
from surveys.models import Ink

DID_NOT_VOTE = "did not vote"
VOTED = {
    plain(word): said for words, said in ((YES, True), ((*NO, DID_NOT_VOTE), False), ([""], None)) for word in words
}
INK = {
    plain(word): ink.value
    for words, ink in (
        ((*YES, "visible"), Ink.VISIBLE),
        ((*NO, "not visible", DID_NOT_VOTE), Ink.NOT_VISIBLE),
        (("", "not shown"), Ink.NOT_SHOWN),
    )
    for word in words
}


def read(rows: pd.DataFrame, wave: Wave, labels: dict[str, dict[str, str]], warnings: list[str]) -> pd.DataFrame:
    """Puts `voted` and `ink` in Postpoll's terms. `labels` has the questionnaire's words for each column's codes."""
    voted, ink = _words(rows, "voted", labels, set(VOTED)), _words(rows, "ink", labels, set(INK))
    rows = rows.assign(voted=pd.Series([VOTED[said] for said in voted], rows.index, object), ink=ink.map(INK))
    if wave.kind != Wave.Kind.POST_POLL:
        return rows
    if (ink == "").all():
        if wave.study.inked:
            warnings.append("The file records no ink marks, so everyone who gave a vote will count as having voted.")
        return rows.assign(ink=Ink.NOT_ASKED.value)
    if not wave.study.inked and (rows["ink"] != Ink.VISIBLE).any():
        warnings.append("This study takes people's word that they voted, so the column “ink” rules nobody out.")
    return rows


def _words(rows: pd.DataFrame, name: str, labels: dict[str, dict[str, str]], known: set[str]) -> pd.Series:
    by_label = {code: _folded(label) for code, label in labels[name].items() if _folded(label) in known}
    words = rows[name].map({cell: by_label.get(cell, _folded(cell)) for cell in rows[name].unique()})
    refuse(rows, ~words.isin(known), name, "must be yes, no or blank")
    return words


def _folded(cell: str) -> str:
    """Signs count in a number: -1 is a common code for a refusal."""
    return "" if missing.is_silent(cell) else cell if plain(cell).isdecimal() else plain(cell)
