from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from foundation.packing import pack, unpack


def test_packed_tables_come_back_with_their_types_and_gaps():
    table = pd.DataFrame({"party": ["NA", None], "vote": pd.array([None, 2], "Int64"), "weight": [0.1 + 0.2, None]})
    tables = unpack(pack(responses=table, nobody=table[:0]))
    assert_frame_equal(tables["responses"], table)
    assert_frame_equal(tables["nobody"], table[:0])


def test_a_file_that_numpy_2_1_wrote_has_no_table_for_its_stray_option():
    file = BytesIO(pack(booths=pd.DataFrame({"electors": [900]})))
    with ZipFile(file, "a") as archive, archive.open("allow_pickle.npy", "w") as stray:
        np.save(stray, np.array(False))
    assert list(unpack(file.getvalue())) == ["booths"]
