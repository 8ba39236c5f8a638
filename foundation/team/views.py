"""The team page."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from foundation.access import Menu, StudyRequest, page
from foundation.accounts.links import issue_link
from foundation.errors import InputError
from foundation.models import Role, SignInLink, Study, User
from foundation.team.members import account_for, add_member, manages, remove_member


class MemberForm(forms.Form):
    name = forms.CharField(max_length=150)
    username = forms.CharField(max_length=150)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.INTERVIEWER)


@page(Role.DIRECTOR, menu=Menu("Set up", 80, "Team"))
def team(request: StudyRequest, study: Study) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        user = account_for(study, form.cleaned_data["username"], form.cleaned_data["name"], request.user)
        role = Role(form.cleaned_data["role"])
        add_member(study, user, role, request.user)
        if role != Role.INTERVIEWER and not user.has_usable_password():
            return _show_link(request, study, user)
        messages.success(request, f"Added {user} as {role}.")
        return redirect("team", study.pk)
    memberships = study.memberships.filter(active=True).select_related("user").order_by("role", "user__name")
    context = {"form": form, "page": Paginator(memberships, 100).get_page(request.GET.get("page"))}
    return render(request, "foundation/team/team.html", context)


@page(Role.DIRECTOR)
@require_POST
def remove(request: StudyRequest, study: Study, membership_id: int) -> HttpResponse:
    remove_member(get_object_or_404(study.memberships, pk=membership_id, active=True), request.user)
    return redirect("team", study.pk)


@page(Role.DIRECTOR)
@require_POST
def password_link(request: StudyRequest, study: Study, membership_id: int) -> HttpResponse:
    user = get_object_or_404(study.memberships, pk=membership_id, active=True).user
    if not manages(request.user, user):
        raise InputError(f"{user} also works outside your studies. Ask whoever runs the server for the link.")
    return _show_link(request, study, user)


def _show_link(request: StudyRequest, study: Study, user: User) -> HttpResponse:
    code = issue_link(user, SignInLink.Purpose.PASSWORD, study, request.user)
    link = request.build_absolute_uri(reverse("set-password", args=[code]))
    return render(request, "foundation/team/link.html", {"account": user, "link": link})
