"""What many pages answer with: one page of a long list, or a file to save."""

from io import BytesIO
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import FileResponse, HttpRequest


def paged(request: HttpRequest, rows: Any, size: int) -> Page:
    """The page that `?page=` asks for, or the nearest. Templates get it as `page`, and include `pages.html`."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def attachment(name: str, data: bytes) -> FileResponse:
    return FileResponse(BytesIO(data), as_attachment=True, filename=name)
