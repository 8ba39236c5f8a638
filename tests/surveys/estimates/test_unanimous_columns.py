import numpy as np
import pytest
from scipy import stats

from surveys.stats.clusters import Clusters
from surveys.stats.estimators import shares
from surveys.stats.variance import Linearised


def unanimous(people, booths):
    everyone = np.zeros(people, int)
    variance = Linearised(np.ones(people), Clusters.nested(everyone, np.arange(people) % booths))
    return shares(variance, everyone, everyone, (1, 2))


@pytest.mark.parametrize("booths", [61, 12, 3])
def test_a_column_in_which_all_agree_gets_korn_and_graubards_interval(booths):
    found = unanimous(61, booths)
    size = 61 * (stats.t.ppf(0.975, 60) / stats.t.ppf(0.975, booths - 1)) ** 2
    low, high = found.interval()
    assert found.effective_sizes.tolist() == [61]
    assert low[0] == pytest.approx([stats.beta.ppf(0.025, size, 1), 0])
    assert high[0] == pytest.approx([1, stats.beta.ppf(0.975, 1, size)])


def test_one_booth_that_agrees_gets_no_interval():
    assert np.isnan(unanimous(61, 1).interval()).all()
