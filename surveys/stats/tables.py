"""One item by another, with intervals and a test, showing nothing that rests on too few people."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foundation.errors import InputError
from surveys.stats.estimators import Estimates, RaoScott, means, rao_scott, shares
from surveys.stats.items import FEWEST, Item
from surveys.stats.variance import Replicated
from surveys.stats.withholding import ANY, MOST_ANSWERS, Area, Places, answers_shown, pooled

ALWAYS_SHOWN = 8
MOST_CONTRASTS = 400
SMALL_PARTY = 0.02
AREAS = ("state", "phase")
POOLED = f"Some answers are pooled, so that no figure for fewer than {FEWEST} people can be worked out by subtraction."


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

    def kin(self, item: Item) -> list[Item]:
        """The items that divide up the same answers, such as a question and its census groups."""
        return [each for each in self.items.values() if each is item or (item.source and each.source == item.source)]

    @cached_property
    def places(self) -> Places:
        nowhere = np.zeros(len(self.voting), int)
        return Places(*(self.items[name].codes.clip(0) if name in self.items else nowhere for name in AREAS))

    def answered(self, item: Item) -> np.ndarray:
        return (item.codes >= 0) & (self.voting > 0) if item.of_voters else item.codes >= 0


@dataclass(frozen=True)
class Figure:
    estimate: float
    error: float | None  # None, like the interval, where the people come from too few booths to tell
    low: float | None
    high: float | None


@dataclass(frozen=True)
class TableColumn:
    label: str
    people: int | None  # None if withheld
    withheld: bool
    effective_size: float | None
    shares: list[Figure]  # one for each answer, unless withheld
    mean: Figure | None

    @classmethod
    def withholding(cls, label: str) -> "TableColumn":
        return cls(label, None, True, None, [], None)


@dataclass(frozen=True)
class Table:
    title: str
    base: str
    answers: list[str]
    columns: list[TableColumn]  # the first is everyone in the table
    test: RaoScott | None
    notes: list[str]


def tabulate(coded: Coded, name: str, by: str = "", within: Mapping[str, str] | None = None) -> Table:
    """The item `name` for each answer to `by`, among those of the state and phase in `within`."""
    item, groups, within = coded.item(name), coded.item(by) if by else None, within or {}
    sides = [item, groups] if groups else [item]
    title, notes = ", by ".join(side.label for side in sides), [side.note for side in sides if side.note]
    base, variance = "All who answered", coded.variance
    if any(side.of_voters for side in sides):
        # The few non-voters who may be pooled with a group count in full.
        base, variance = "Voters", replace(variance, chances=np.where(coded.voting > 0, coded.voting, 1))
    base += "".join(f"; {coded.item(key).label.lower()} {answer}" for key, answer in within.items())
    nothing = Table(title, base, [], [TableColumn.withholding("All")], None, notes)

    area = _area(coded, within)
    rows = coded.places.inside(area)
    if groups is None:
        if area not in coded.places.shown(answered := coded.answered(item)):
            return nothing
        rows &= answered
        item = _shortened(item, rows, None)
        return replace(nothing, answers=list(item.answers), columns=_everyone(variance, item, rows))

    down, across = _side(coded, item, groups, area), _side(coded, groups, item, area)
    if down is None or across is None:
        return nothing
    rows &= down.counted & across.counted & (coded.answered(item) | (coded.answered(groups) & (by not in AREAS)))
    if rows.sum() < FEWEST:
        return nothing
    # An area's own table gives every answer, so its column may too.
    item = down.item if by in AREAS else pooled(down.item, down.shown, rows)[0]
    groups, withheld = pooled(across.item, across.shown, rows)
    if item is not down.item and len(item.answers) == 1:
        return nothing
    divided = groups is across.item or len(groups.answers) > 1
    if item is not down.item or (divided and groups is not across.item):
        notes.append(POOLED)
    groups = _shortened(groups, rows, None)
    item = _shortened(item, rows, groups)
    columns, test = _everyone(variance, item, rows), None
    if divided:
        answers = np.where(rows, item.codes, -1)
        columns += _columns(variance, item, answers, groups.codes, groups.answers)
        if (len(groups.answers) - 1) * (len(item.answers) - 1) <= MOST_CONTRASTS:
            test = rao_scott(variance, answers, groups.codes)
    return Table(title, base, list(item.answers), [*columns, *map(TableColumn.withholding, withheld)], test, notes)


@dataclass(frozen=True)
class _Side:
    """A table's rows, or its columns."""

    item: Item
    shown: set[int]  # the codes that may have figures of their own
    counted: np.ndarray  # those who answered, and any others who have to be pooled


def _side(coded: Coded, item: Item, other: Item, area: Area) -> _Side | None:
    """The item as it may be crossed with the other, whichever way round. None if the area may have no such table.

    Those who did not answer it are left out. But if the other is secret, leaving out a few would give theirs away
    just as showing them would, so they are treated as one more group.
    """
    kin = [replace(each, codes=np.where(coded.answered(each), each.codes, -1)) for each in coded.kin(item)]
    item = next(each for each in kin if each.name == item.name)
    eligible = np.any([each.codes >= 0 for each in kin], axis=0) | other.secret
    if (shown := answers_shown(item, kin, coded.places, eligible & coded.answered(other), area)) is None:
        return None
    return _Side(item, shown, item.codes >= 0 if -1 in shown else eligible)


def _area(coded: Coded, within: Mapping[str, str]) -> Area:
    """A state or phase that the wave lacks gets a code that nobody has."""

    def code(name: str) -> int:
        answers = coded.item(name).answers
        return answers.index(within[name]) if within[name] in answers else len(answers)

    state, phase = (code(name) if name in within else ANY for name in AREAS)
    return state, phase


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


def _everyone(variance: Replicated, item: Item, rows: np.ndarray) -> list[TableColumn]:
    return _columns(variance, item, np.where(rows, item.codes, -1), np.zeros(len(rows), int), ("All",))


def _columns(
    variance: Replicated, item: Item, answers: np.ndarray, groups: np.ndarray, labels: tuple[str, ...]
) -> list[TableColumn]:
    found = shares(variance, answers, groups, (len(labels), max(len(item.answers), 1)))
    figures = _figures(found)
    sizes = [
        float(size) if freedom else None
        for size, freedom in zip(found.effective_sizes, found.freedom[:, 0], strict=True)
    ]
    averages: list[list[Figure]] | list[list[None]] = [[None]] * len(labels)
    if item.numbers is not None:
        averages = _figures(means(variance, np.where(answers >= 0, item.numbers, np.nan), groups, len(labels)))
    return [
        TableColumn(label, int(found.people[place, 0]), False, sizes[place], figures[place], averages[place][0])
        for place, label in enumerate(labels)
    ]


def _figures(found: Estimates) -> list[list[Figure]]:
    cells = np.stack([found.values, found.errors, *found.interval()], axis=-1).tolist()
    return [
        [Figure(*cell) if freedom > 0 else Figure(cell[0], None, None, None) for cell in row]
        for row, freedom in zip(cells, found.freedom[:, 0], strict=True)
    ]
