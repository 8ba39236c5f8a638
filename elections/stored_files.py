"""The files of booths."""

from collections.abc import Iterator

from elections.models import BoothFile, BoothFrame, PastBooths
from foundation.stored_files import StoredFile, lists_files


def booth_file(stored: BoothFile) -> StoredFile:
    what = "past booth results" if isinstance(stored, PastBooths) else "booth list"
    again = f"Or the director can upload the whole state's {what} again."
    return StoredFile(str(stored.file.name), f"the {what} of {stored.state}", again)


@lists_files
def _booth_files() -> Iterator[StoredFile]:
    for kind in (BoothFrame, PastBooths):
        yield from map(booth_file, kind.objects.select_related("state"))
