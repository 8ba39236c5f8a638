"""One item by another, with intervals and a test, showing nothing that rests on too few people."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from foundation.errors import InputError
from surveys.stats.estimators import Estimates, RaoScott, means, rao_scott, shares
from surveys.stats.items import FEWEST, Item
from surveys.stats.variance import Replicated

ALWAYS_SHOWN = 8
MOST_ANSWERS = 40
MOST_CONTRASTS = 400
SMALL_PARTY = 0.02


@dataclass(frozen=True)
class Coded:
    """A weighted wave. `voting` is each person's chance of counting as a voter: 1 or 0 once the election is over."""

    items: Mapping[str, Item]
    variance: Replicated
    voting: np.ndarray

    def item(self, name: str) -> Item:
        if name not in self.items:
            raise InputError(f"This wave has no answers to “{name[:80]}”.")
        return self.items[name]


@dataclass(frozen=True)
class Figure:
    estimate: float
    error: float | None  # None, like the interval, where the people come from too few booths to tell
    low: float | None
    high: float | None


@dataclass(frozen=True)
class TableColumn:
    label: str
    people: int
    withheld: bool
    effective_size: float | None
    shares: list[Figure]  # one for each answer, unless withheld
    mean: Figure | None


@dataclass(frozen=True)
class Table:
    title: str
    base: str
    answers: list[str]
    columns: list[TableColumn]  # the first is everyone
    test: RaoScott | None
    notes: list[str]


def tabulate(coded: Coded, name: str, by: str = "", within: Mapping[str, str] | None = None) -> Table:
    """The item `name` for each answer to `by`, among those who gave the answers in `within`."""
    item = coded.item(name)
    groups = coded.item(by) if by else Item("", "", (), np.full(len(item.codes), -1))
    rows, variance, base = item.codes >= 0, coded.variance, "All who answered"
    if item.of_voters or groups.of_voters:
        rows, variance, base = rows & (coded.voting > 0), replace(variance, chances=coded.voting), "Voters"
    for key, answer in (within or {}).items():
        place = coded.item(key)
        rows &= np.isin(place.codes, [code for code, each in enumerate(place.answers) if each == answer])
        base += f"; {place.label.lower()} {answer}"

    groups = _shortened(groups, rows, None)
    item = _shortened(item, rows, groups)
    if groups.secret:
        item = _without_rare_answers(item, rows & (groups.codes >= 0))
    answers = np.where(rows, item.codes, -1)
    columns = _columns(variance, item, answers, np.zeros(len(rows), int), ("All",))
    test = None
    if groups.answers and not columns[0].withheld:
        columns += _columns(variance, item, answers, groups.codes, groups.answers)
        shown = np.array([not column.withheld for column in columns[1:]])
        if (shown.sum() - 1) * (len(item.answers) - 1) <= MOST_CONTRASTS:
            test = rao_scott(variance, answers, groups.keeping(shown).codes)
    title = f"{item.label}, by {groups.label}" if by else item.label
    return Table(
        title,
        base,
        [] if columns[0].withheld else list(item.answers),
        columns,
        test,
        [each.note for each in (item, groups) if each.note],
    )


def _shortened(item: Item, rows: np.ndarray, groups: Item | None) -> Item:
    """Without the answers that nobody gave, and with the rarest pooled where there are too many to read."""
    counts = item.counts(rows)
    prominence = counts / max(counts.sum(), 1)
    if item.of_voters and groups is not None:
        for group in np.flatnonzero(groups.counts(rows) >= FEWEST):
            among = item.counts(rows & (groups.codes == group))
            prominence = np.maximum(prominence, among / among.sum() / 3)  # a party that matters in one column
    kept = prominence >= SMALL_PARTY if item.of_voters else counts > 0
    ranked = np.argsort(-prominence, kind="stable")
    kept[ranked[:ALWAYS_SHOWN]] = counts[ranked[:ALWAYS_SHOWN]] > 0
    kept[ranked[MOST_ANSWERS:]] = False
    return item.keeping(kept, counts > 0)


def _without_rare_answers(item: Item, rows: np.ndarray) -> Item:
    """The column that a rare answer falls in would tell how the few who gave it voted."""
    counts = item.counts(rows)
    rare = counts < FEWEST
    return item.keeping(~rare, rare if counts[rare].sum() >= FEWEST else None)


def _columns(
    variance: Replicated, item: Item, answers: np.ndarray, groups: np.ndarray, labels: tuple[str, ...]
) -> list[TableColumn]:
    found = shares(variance, answers, groups, (len(labels), max(len(item.answers), 1)))
    figures, sizes = _figures(found), found.effective_sizes
    averages: list[list[Figure]] | list[list[None]] = [[None]] * len(labels)
    if item.numbers is not None:
        averages = _figures(means(variance, np.where(answers >= 0, item.numbers, np.nan), groups, len(labels)))
    return [
        TableColumn(label, people, False, float(sizes[place]), figures[place], averages[place][0])
        if (people := int(found.people[place, 0])) >= FEWEST
        else TableColumn(label, people, True, None, [], None)
        for place, label in enumerate(labels)
    ]


def _figures(found: Estimates) -> list[list[Figure]]:
    cells = np.stack([found.values, found.errors, *found.interval()], axis=-1).tolist()
    return [
        [Figure(*cell) if freedom > 0 else Figure(cell[0], None, None, None) for cell in row]
        for row, freedom in zip(cells, found.freedom[:, 0], strict=True)
    ]
