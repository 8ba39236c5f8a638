import pandas as pd
from pandas.testing import assert_frame_equal

from foundation.packing import pack, unpack


def test_packed_tables_come_back_with_their_types_and_gaps():
    table = pd.DataFrame({"party": ["NA", None], "vote": pd.array([None, 2], "Int64"), "weight": [0.1 + 0.2, None]})
    tables = unpack(pack(responses=table, nobody=table[:0]))
    assert_frame_equal(tables["responses"], table)
    assert_frame_equal(tables["nobody"], table[:0])
