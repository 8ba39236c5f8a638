"""Turning away what no database can hold, so that no view has to think of it."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

LARGEST_ID = 2**63 - 1


class Screening(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Any, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in kwargs.values()):
            return _refusal(request, 404, "Not found.")
        given = [*request.GET.lists(), *([] if _is_api(request) else request.POST.lists())]
        if "\0" in request.path or any("\0" in text for name, values in given for text in (name, *values)):
            return _refusal(request, 400, "The text holds a NUL character, which cannot be stored. Type it afresh.")
        return None


def is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < len(str(LARGEST_ID))


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": message}, status=status)
    return render(request, f"{status}.html", {"message": message}, status=status)
