"""Printed sign-in cards. An interviewer's signs a phone in, and anyone else's lets them set a password."""

from dataclasses import dataclass

import segno
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache

from foundation.access import StudyRequest, page
from foundation.accounts.links import LIFETIME, issue_link
from foundation.errors import InputError
from foundation.models import Membership, Role, SignInLink, Study
from foundation.team.members import manages

CARDS_A_PAGE = 96


@dataclass(frozen=True)
class Card:
    membership: Membership
    code: str
    address: str
    link: str
    days: int

    @property
    def qr(self) -> str:
        """With a fixed mask, since trying all eight is most of the work."""
        code = segno.make_qr(self.link, error="m", mask=0)
        return mark_safe(code.svg_inline(omitsize=True, title="Sign-in code"))


@page(Role.DIRECTOR)
@never_cache
def cards(request: StudyRequest, study: Study) -> HttpResponse:
    team = _team(study).filter(~Q(user=request.user) | Q(role=Role.INTERVIEWER))
    if request.method == "POST":
        ticked = set(request.POST.getlist("members"))
        chosen = {member.user_id: member for member in team if str(member.pk) in ticked}
        if not 0 < len(chosen) <= CARDS_A_PAGE:
            raise InputError(f"Tick from 1 to {CARDS_A_PAGE} people.")
        issued = [_issue(request, member) for member in chosen.values()]
        # Rendered after the transaction ends, so that drawing the codes holds no lock.
        return TemplateResponse(request, "foundation/team/cards.html", {"cards": issued})
    shown = Paginator(team, CARDS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "foundation/team/choose_cards.html", {"page": shown})


def _team(study: Study) -> QuerySet[Membership]:
    """Those who still need a card come first."""
    links = SignInLink.objects.filter(study=study, user=OuterRef("user"))
    has_password = ~Q(role=Role.INTERVIEWER) & ~Q(user__password__startswith="!")
    team = study.memberships.filter(active=True).annotate(
        signed_in=Exists(links.exclude(used_at=None)) | has_password,
        has_card=Exists(links.filter(used_at=None, expires_at__gt=timezone.now())),
    )
    return team.select_related("user").order_by("signed_in", "has_card", "role", "user__name", "pk")


def _issue(request: StudyRequest, member: Membership) -> Card:
    on_phone = member.role == Role.INTERVIEWER
    if not on_phone and not manages(request.user, member.user):
        raise InputError(f"{member.user} also works outside your studies. Ask whoever runs the server for the link.")
    purpose = SignInLink.Purpose.CARD if on_phone else SignInLink.Purpose.PASSWORD
    code = issue_link(member.user, purpose, request.study, request.user)
    address = request.build_absolute_uri(reverse("phone-app") if on_phone else reverse("set-password", args=[code]))
    return Card(member, code, address, f"{address}#card={code}" if on_phone else address, LIFETIME[purpose].days)
