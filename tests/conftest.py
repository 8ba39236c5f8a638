import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    """The folder of real data, which the project does not ship."""
    folder = os.environ.get("POSTPOLL_REFERENCE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("POSTPOLL_REFERENCE_DATA does not name a folder of reference data")
    return Path(folder)
