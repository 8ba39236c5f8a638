"""Tables as a NumPy archive, quick to write and read: for each column, its distinct values as JSON and their codes."""

import json
from collections.abc import Callable
from io import BytesIO

import numpy as np
import pandas as pd


def pack(**tables: pd.DataFrame) -> bytes:
    arrays = {}
    for name, table in tables.items():
        manifest = []
        for place, (heading, column) in enumerate(table.items()):
            codes, values = pd.factorize(column)
            arrays[f"{name}/{place}"] = codes.astype(np.min_scalar_type(-len(values) - 1))
            manifest.append({"name": heading, "dtype": str(column.dtype), "values": values.tolist()})
        arrays[name] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    archive = BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    return archive.getvalue()


def unpack(packed: bytes, *names: str, wanted: Callable[[str], bool] = lambda heading: True) -> dict[str, pd.DataFrame]:
    """The named tables, or all of them, with the wanted columns."""
    tables = {}
    with np.load(BytesIO(packed)) as archive:
        # NumPy 2.1 stored the option `allow_pickle` as if it were an array.
        for name in names or [name for name in archive if "/" not in name and name != "allow_pickle"]:
            columns = {}
            for place, column in enumerate(json.loads(archive[name].tobytes())):
                if wanted(column["name"]):
                    values = pd.Series(column["values"], dtype=column["dtype"]).array
                    columns[column["name"]] = values.take(archive[f"{name}/{place}"].astype(np.intp), allow_fill=True)
            tables[name] = pd.DataFrame(columns)
    return tables
