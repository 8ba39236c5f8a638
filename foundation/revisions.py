"""A form carries the revision of what it showed, so that an old tab cannot undo what has been done since."""

from django.http import HttpRequest

from foundation.errors import InputError
from foundation.instants import stamp


def checked_revision(request: HttpRequest, *shown: object) -> str:
    """For the form's hidden field `revision`. A form that comes back with another is refused."""
    revision = stamp([shown])
    if request.POST.get("revision", revision) != revision:
        raise InputError("Nothing was changed: that page was out of date. Open it again to see what is there now.")
    return revision
