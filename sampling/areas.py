"""What a supervisor may see."""

from django.db.models import Q, QuerySet

from foundation.models import Study, User
from sampling.models import SampledBooth


def booths_for(user: User, study: Study) -> QuerySet[SampledBooth]:
    """The sampled booths in the supervisor's area. A small team has no areas."""
    booths = SampledBooth.objects.filter(wave__study=study)
    if study.small_team:
        return booths
    areas = user.areas.filter(study=study)
    states, seats = areas.filter(seat=None).values("state"), areas.exclude(seat=None).values("seat")
    return booths.filter(Q(booth__seat__state__in=states) | Q(booth__seat__in=seats))
