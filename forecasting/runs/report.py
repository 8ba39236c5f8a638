"""A run's stored figures, arranged for reading. The team, partners and the public all read the same report."""

from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from django.db.models import Max
from msgspec.structs import replace

from elections.stats.layouts import INDEPENDENT
from forecasting.models import Run, Score, SeatMap
from forecasting.models.runs import RunQuerySet
from forecasting.pictures.hemicycle import hemicycle
from forecasting.pictures.seat_map import seat_map
from forecasting.pictures.standings import by_phase, distribution
from forecasting.runs.lines import Line, StateLine, StateLines, line
from forecasting.stats.records import Actual, Lean, Leaning, Standing, Summary
from forecasting.stats.seat_draws import SeatDraws
from foundation.charts.colours import OTHERS
from foundation.charts.intervals import Interval, intervals
from foundation.charts.svg import Chart

MOST_BENCHES = 10
SURE, LIKELY = 0.95, 0.75


@dataclass
class Report:
    """`visible` are the runs that this reader may see: no other may show in the course by phase."""

    run: Run
    visible: RunQuerySet
    with_result: bool = True

    @cached_property
    def summary(self) -> Summary:
        return self.run.summary

    @cached_property
    def score(self) -> Score | None:
        return Score.objects.filter(run=self.run).first() if self.with_result else None

    @cached_property
    def actual(self) -> Actual | None:
        """Totals mean nothing until the count is all but complete."""
        return self.score.actual if self.score and self.score.figures.complete else None

    @cached_property
    def colours(self) -> dict[str, str]:
        return {each.name: each.colour for each in self.summary.parties}

    @cached_property
    def parties(self) -> list[Line]:
        parties = self._lines(self.summary.parties, self.actual.parties if self.actual else None)
        return [each for each in parties if each.seats >= 0.5 or each.share >= 0.01 or each.actual]

    @cached_property
    def sides(self) -> list[Line]:
        sides = self._lines(self.summary.sides, self.actual.sides if self.actual else None)
        return [each for each in sides if each.name != INDEPENDENT] or self.parties

    @cached_property
    def alliances(self) -> list[Line]:
        return [side for side in self.sides if side.members not in ([], [side.name])]

    @cached_property
    def leaders(self) -> list[Line]:
        return self.sides[:2] + [each for each in self.sides[2:3] if each.seats >= 0.04 * self.summary.house]

    @cached_property
    def most_seats(self) -> int:
        """The length of a full bar."""
        return max(self.summary.majority, *(max(each.high, each.actual or 0) for each in self.sides + self.parties))

    @property
    def by_list(self) -> bool:
        return self.summary.house > len(self.run.seats)

    @property
    def notes(self) -> list[str]:
        return self.summary.notes

    @property
    def no_majority(self) -> float:
        return max(0.0, 1 - sum(each.majority for each in self.summary.sides))

    @property
    def verdict(self) -> str:
        first = self.sides[0]
        prize = "a majority" if self.summary.house > 1 else ""
        if first.majority >= LIKELY:
            return f"{first.name} is {'set' if first.majority >= SURE else 'likely'} to win {prize}".strip()
        if first.largest >= LIKELY or len(self.sides) == 1:
            doubt = "is in doubt" if first.majority > 1 - LIKELY else "is unlikely"
            return f"{first.name} is ahead, but a majority {doubt}"
        return f"Too close to call between {first.name} and {self.sides[1].name}"

    @property
    def leans(self) -> list[tuple[Lean, list[Leaning]]]:
        """The leaders under each lean."""
        return [(lean, [lean.sides.get(each.name, Leaning()) for each in self.leaders]) for lean in self.summary.leans]

    @cached_property
    def states(self) -> list[StateLines]:
        won = Counter((each.state, each.party) for each in self.actual.seats) if self.actual else None
        return [
            line(
                StateLines,
                state,
                parties=[
                    line(
                        StateLine,
                        each,
                        colour=self.colours.get(each.party, OTHERS),
                        actual=won[state.state, each.party] if won else None,
                    )
                    for each in state.parties
                ],
            )
            for state in sorted(self.summary.states, key=lambda state: -state.house)
        ]

    @cached_property
    def blocs(self) -> list[Line]:
        """The run's own blocs, and then the study's."""
        own = [line(Line, each) for each in self.summary.blocs]
        return own + [self.bloc(each.name, each.members) for each in self.run.study.blocs.all()]

    def bloc(self, name: str, members: list[str]) -> Line:
        colours = self.colours | {side.name: side.colour for side in self.sides}
        colour = next((colours[member] for member in members if member in colours), OTHERS)
        return line(Line, self._draws.bloc(members), name=name, members=members, colour=colour, saved=True)

    @cached_property
    def timeline(self) -> list[Run]:
        """This run, after the last one of each earlier phase in its scenario."""
        earlier = self.visible.filter(scenario=self.run.scenario_id, pk__lt=self.run.pk).exclude(scenario=None)
        last = earlier.exclude(phase__gte=self.run.phase or 0).order_by().values("phase").annotate(last=Max("pk"))
        runs = self.visible.filter(pk__in=[each["last"] for each in last if self.run.phase])
        return [*sorted(runs, key=lambda run: run.phase or 0), self.run]

    @cached_property
    def charts(self) -> dict[str, Callable[[], Chart]]:
        """Every chart of the run, by the name under which it downloads."""
        majority = self.summary.majority
        charts: dict[str, Callable[[], Chart]] = {"map": self._map, "parties": self._parties}
        if self.summary.house > 1:
            charts["hemicycle"] = lambda: hemicycle(self._benches(), majority)
            for place, side in enumerate(self.leaders, 1):
                charts[f"seats-{place}"] = partial(distribution, side, majority)
        if self.run.from_survey:
            charts["phases"] = lambda: by_phase(self.timeline, majority, self.actual.sides if self.actual else None)
        for place, plot in enumerate(self.run.extras.charts, 1):
            charts[f"model-{place}"] = plot.draw
        return charts

    @property
    def distributions(self) -> list[tuple[str, Chart]]:
        return [(name, draw()) for name, draw in self.charts.items() if name.startswith("seats-")]

    @property
    def model_charts(self) -> list[tuple[str, Chart]]:
        return [(name, draw()) for name, draw in self.charts.items() if name.startswith("model-")]

    @cached_property
    def drawn(self) -> dict[str, Chart]:
        return {name: self.charts[name]() for name in ("hemicycle", "phases", "map") if name in self.charts}

    @cached_property
    def _draws(self) -> SeatDraws:
        return SeatDraws.from_bytes(b64decode(self.run.draws))

    def _lines(self, standings: Sequence[Standing], won: dict[str, int] | None) -> list[Line]:
        return [line(Line, each, actual=None if won is None else won.get(each.name, 0)) for each in standings]

    def _benches(self) -> list[tuple[str, int, str]]:
        """Whole seats, rounded as they are everywhere else on the page, with what is left over as Others."""
        left, benches = self.summary.house, []
        sides = self.summary.sides
        organised = [side for side in sides if side.name != INDEPENDENT][:MOST_BENCHES]
        independents = [replace(side, name="Independents") for side in sides if side.name == INDEPENDENT]
        # Rounding can overfill the house. Then the smallest parties give way, and not the independents.
        for side in organised[:2] + independents + organised[2:]:
            if seats := min(left, int(side.seats + 0.5)):
                benches.append((side.name, seats, side.colour))
                left -= seats
        return benches + [("Others", left, OTHERS)] * bool(left)

    def _map(self) -> Chart:
        return seat_map(self.run.seats, self.colours, SeatMap.objects.filter(study=self.run.study_id).first())

    def _parties(self) -> Chart:
        ranges = [
            Interval(each.name, each.seats, each.low, each.high, each.colour, each.actual) for each in self.parties
        ]
        return intervals("Seats by party", ranges, number="{:.0f}", mark=(self.summary.majority, "Majority"))
