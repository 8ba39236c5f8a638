"""Spellings that a person has agreed, and putting them into effect."""

from elections.models import BoothResult, CensusShare, Spelling
from elections.stats.continuity import Key
from foundation.models import Study
from foundation.tables.layout import plain


def known_spellings(study: Study, kind: Spelling.Kind) -> dict[str, str]:
    """The study's own word for each variant, by the variant's plain form."""
    return {plain(row.variant): row.standard for row in study.spellings.filter(kind=kind)}


def remember(study: Study, kind: Spelling.Kind, variant: str, standard: str) -> None:
    study.spellings.filter(kind=kind, variant=standard).delete()
    study.spellings.filter(kind=kind, standard=variant).update(standard=standard)
    study.spellings.update_or_create(kind=kind, variant=variant, defaults={"standard": standard})


def rename_party(study: Study, variant: str, standard: str) -> None:
    study.past_results.filter(party=variant).update(party=standard)
    BoothResult.objects.filter(booth__seat__study=study, party=variant).update(party=standard)
    remember(study, Spelling.Kind.PARTY, variant, standard)


def rename_past_state(study: Study, variant: str, standard: str) -> None:
    study.past_results.filter(state=variant).update(state=standard)
    remember(study, Spelling.Kind.STATE, variant, standard)


def lend_census(study: Study, lender: str, state: str) -> None:
    """Give the state the lender's shares of each variable that it lacks."""
    own = study.census.filter(state=state).values("variable")
    lent = study.census.filter(state=lender).exclude(variable__in=own).order_by("pk")
    shares = lent.values("variable", "category", "share")
    CensusShare.objects.bulk_create(CensusShare(study=study, state=state, **share) for share in shares)


def move_past_seats(study: Study, moves: dict[Key, Key | None]) -> None:
    """Give each of today's seats the result of an old one, or none. A result that is displaced is kept aside."""
    names = study.seats.names()
    rows: dict[Key, list[int]] = {}
    for pk, state, seat in study.past_results.values_list("pk", "state", "seat"):
        rows.setdefault((state, seat), []).append(pk)
    for new, old in moves.items():
        if new in rows and new not in moves.values():
            aside = new[1]
            while (new[0], aside) in rows:
                aside = f"old {aside}"
            study.past_results.filter(pk__in=rows[new]).update(seat=aside)
        if old:
            study.past_results.filter(pk__in=rows[old]).update(state=new[0], seat=new[1], name=names[new])
