"""Whether a projection is out of date, and in what."""

from collections.abc import Iterable, Sequence

from elections.models import House
from elections.names import Names
from elections.stamps import election_stamps, settings_stamp
from forecasting.models import Run, Scenario
from foundation.instants import Stamps
from foundation.models import Study
from sampling.models import Wave
from surveys.estimates.fieldwork import Fieldwork
from surveys.estimates.stamps import changes, weighting_stamps


def house_stamps(house: House, waves: Sequence[Wave]) -> Stamps:
    return election_stamps(house) | weighting_stamps(house.study, waves, house)


def scenario_stamps(scenario: Scenario, names: Names) -> Stamps:
    return {"the scenario": settings_stamp(names, [scenario.settings, scenario.prior_run_id])}


def run_changes(study: Study, runs: Iterable[Run]) -> dict[Run, list[str]]:
    """What has changed since each of those that have stamps. Today's stamps are read once for each house."""
    stamped, names = [run for run in runs if run.from_survey and run.stamps], Names(study)
    now = {}
    for house in study.houses.filter(pk__in={run.house_id for run in stamped}):
        fieldwork = Fieldwork(study, house)
        waves = fieldwork.choice().used
        now[house.pk] = fieldwork.stamps(waves) | house_stamps(house, waves)
    return {
        run: changes(run.stamps, now[run.house_id] | (scenario_stamps(run.scenario, names) if run.scenario else {}))
        for run in stamped
    }
