"""Each party's colour, the same on every page."""

from django.db.models import Count

from foundation.charts.colours import party_colours
from foundation.models import Study


def colours_of(study: Study) -> dict[str, str]:
    """By name. Of the parties that have none yet, those with most candidates get the most distinct."""
    rows = study.parties.annotate(standing=Count("candidates")).order_by("-standing", "pk")
    settled = dict(rows.values_list("name", "colour"))
    return party_colours(settled, settled)
