"""Adding to a frozen draw. Each addition is the next unit in an order that the seed fixed beforehand."""

from dataclasses import replace

from foundation.errors import InputError
from sampling.drawing import carried_on
from sampling.draws.booth_frames import BoothFrames
from sampling.models import SampledBooth, StateDraw
from sampling.stats.drawing import with_booths, with_seats
from sampling.stats.sample import Cluster, StateSample


def topped_up(draw: StateDraw, seats: int, booths: int) -> StateSample:
    """With more seats, whose booths are yet to be frozen, and more booths in every cluster."""
    sample, frames = draw.sample, BoothFrames(draw.wave.study, draw.state)
    if seats > len(sample.frame) - len(sample.seats):
        raise InputError(f"{draw.state} has only {len(sample.frame) - len(sample.seats)} seats that are not drawn.")
    sample = with_seats(
        replace(sample, added_seats=sample.added_seats + seats, added_booths=sample.added_booths + booths)
    )
    clusters = tuple(_redrawn(sample, cluster, frames) if cluster.frozen else cluster for cluster in sample.clusters)
    return carried_on(replace(sample, clusters=clusters), frames)


def with_reserve(draw: StateDraw, lost: SampledBooth) -> StateSample:
    """With the next reserve in use in the lost booth's cluster."""
    sample, booth = draw.sample, lost.booth
    clusters = list(sample.clusters)
    place = next(n for n, c in enumerate(clusters) if c.seat == booth.seat.number and c.segment in ("", booth.segment))
    before = clusters[place]
    frames = BoothFrames(draw.wave.study, draw.state)
    clusters[place] = _redrawn(sample, replace(before, replaced=before.replaced + 1), frames)
    if len(clusters[place].in_use) == len(before.in_use):
        raise InputError(f"{lost} cannot be replaced: every booth there has been drawn already.")
    return replace(sample, clusters=tuple(clusters))


def _redrawn(sample: StateSample, cluster: Cluster, frames: BoothFrames) -> Cluster:
    return with_booths(sample, cluster, frames.booths_of(cluster))
