"""Giving a wave its design."""

from foundation import audit
from foundation.models import User
from sampling.draws.seat_frames import strata
from sampling.models import Wave
from sampling.stats.design import Design, allocate


def adopt(wave: Wave, design: Design, by: User) -> None:
    """Frozen states keep the design they were drawn under. Drafts that no longer fit are dropped."""
    quotas = allocate(design, strata(wave.study))
    wave.design = design
    wave.save(update_fields=["stored_design"])
    for draft in wave.draws.filter(frozen_at=None):
        if draft.state.name not in quotas or draft.sample.design != design.for_state(quotas[draft.state.name]):
            draft.delete()
    audit.record(wave.study, by, "Chose a design", f"{wave}: {design}")
