import pandas as pd
from pandas.testing import assert_frame_equal

from foundation import frames


def test_objects_spread_a_few_at_a_time_make_one_table_in_the_order_asked(monkeypatch):
    monkeypatch.setattr(frames, "AT_ONCE", 2)
    objects = {"p": {"a": "x", "n": 1}, "q": {"a": "x", "m": 1}, "unasked": {"n": 9}, "r": {"m": "y", "other": 4}}
    names = pd.Series(["r", "p", "missing", "q"], [5, 6, 8, 9])
    expected = pd.DataFrame([objects.get(name, {}) for name in names], names.index, ["a", "m", "n"])
    assert_frame_equal(frames.spread(objects.items(), ["n", "m", "a", "absent"], names), expected, check_like=True)
    assert frames.spread(objects.items(), ["absent"], names).shape == (4, 0)
    assert frames.spread([], ["a"], names[:0]).empty
