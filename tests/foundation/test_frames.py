import pandas as pd
from pandas.testing import assert_frame_equal

from foundation import frames


def test_objects_spread_a_few_at_a_time_make_the_same_table(monkeypatch):
    monkeypatch.setattr(frames, "AT_ONCE", 2)
    objects = [{"a": "x", "n": 1}, {"a": "x", "n": 2, "mixed": 1}, {"n": 3, "mixed": "y"}, {"n": 4}, {"late": 7}]
    index = pd.Index([5, 6, 8, 9, 12])
    assert_frame_equal(
        frames.spread(objects, ["n", "a", "late", "absent"], index),
        pd.DataFrame(objects, index)[["a", "late", "n"]],
        check_like=True,
    )
    assert frames.spread([{}, {}, {}], ["a"], index[:3]).shape == (3, 0)
    assert frames.spread([], ["a"], index[:0]).empty
