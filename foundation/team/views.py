"""The team page."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from foundation.access import Menu, StudyRequest, page
from foundation.models import Role, Study, User
from foundation.responses import paged
from foundation.team.members import account_for, add_member, password_link, remove_member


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
    context = {"form": form, "page": paged(request, memberships, 100)}
    return render(request, "foundation/team/team.html", context)


@page(Role.DIRECTOR)
@require_POST
def remove(request: StudyRequest, study: Study, membership_id: int) -> HttpResponse:
    remove_member(get_object_or_404(study.memberships, pk=membership_id, active=True), request.user)
    return redirect("team", study.pk)


@page(Role.DIRECTOR)
@require_POST
def new_password(request: StudyRequest, study: Study, membership_id: int) -> HttpResponse:
    user = get_object_or_404(study.memberships, pk=membership_id, active=True).user
    return _show_link(request, study, user)


def _show_link(request: StudyRequest, study: Study, user: User) -> HttpResponse:
    link = request.build_absolute_uri(password_link(user, study, request.user))
    return render(request, "foundation/team/link.html", {"account": user, "link": link})
