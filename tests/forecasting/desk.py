"""A study with five interviews in the North and none in the South, ready to project."""

import pytest

from elections.saving import save_history
from elections.stats.layouts import read_history
from forecasting.models import Run, Scenario
from foundation.tables.layout import Source
from tests.cast import finish

HISTORY = b"""state,seat,party,votes
North,1,RED,400
North,1,BLUE,550
North,1,IND,50
South,1,RED,600
South,1,BLUE,400
"""


class Desk:
    def __init__(self, study, client, field):
        self.study, self.client, self.field = study, client, field
        save_history(study, read_history(Source("history.csv", HISTORY)))
        self.main = Scenario.main(study)
        self.set(draws=500)

    def interview(self, votes, first=0, **changes):
        self.field.send(*(self.field.record(who, vote, **changes) for who, vote in enumerate(votes, first)))

    def set(self, **settings):
        self.main.settings |= settings
        self.main.save()

    def project(self):
        """Press the button. The page that it ends on is kept as `page`."""
        self.page = finish(self.client, self.client.post(self.study.url("project")))
        return Run.objects.first()


@pytest.fixture
def desk(study, signed_in, field):
    return Desk(study, signed_in("analyst"), field)


@pytest.fixture
def run(desk):
    desk.interview([1, 1, 1, 2])
    return desk.project()
