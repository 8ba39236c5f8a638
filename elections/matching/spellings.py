"""Spellings that a person has agreed, and putting them into effect."""

from elections.history import previous
from elections.models import CensusShare
from elections.stats.continuity import Key
from foundation.models import Study


def lend_census(study: Study, lender: str, state: str) -> None:
    """Give the state the lender's shares of each variable that it lacks."""
    own = study.census.filter(state__name=state).values("variable")
    lent = study.census.filter(state__name=lender).exclude(variable__in=own).order_by("pk")
    shares = lent.values("variable", "category", "share")
    row = study.states.get(name=state)
    CensusShare.objects.bulk_create(CensusShare(study=study, state=row, **share) for share in shares)


def move_past_seats(study: Study, moves: dict[Key, Key | None]) -> None:
    """Give each of today's seats the result of an old one, or none. A result that is displaced is kept aside."""
    names = study.seats.names()
    rows: dict[Key, list[int]] = {}
    for pk, state, seat in previous(study).values_list("pk", "state__name", "seat"):
        rows.setdefault((state, seat), []).append(pk)
    for new, old in moves.items():
        if new in rows and new not in moves.values():
            aside = new[1]
            while (new[0], aside) in rows:
                aside = f"old {aside}"
            previous(study).filter(pk__in=rows[new]).update(seat=aside)
        if old:
            previous(study).filter(pk__in=rows[old]).update(
                state=study.states.get(name=new[0]), seat=new[1], name=names[new]
            )
