"""Files that only the server's own account may read."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def write_once(path: Path, data: bytes) -> None:
    """Create the file whole and durably, unless it exists. When processes race, the first one's content stands."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)


def secret_key(path: Path) -> str:
    """Django's secret key, generated on first use."""
    if not path.exists():
        write_once(path, secrets.token_urlsafe(50).encode())
    return path.read_text()
