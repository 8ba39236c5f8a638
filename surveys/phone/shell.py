"""The app's one page, and the service worker that keeps it on the phone."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse

FOLDER = Path(__file__).resolve().parent.parent / "static" / "surveys" / "phone"


def _addresses(*suffixes: str) -> dict[str, Path]:
    paths = (path for path in sorted(FOLDER.rglob("*")) if path.suffix in suffixes)
    return {static(f"surveys/phone/{path.relative_to(FOLDER).as_posix()}"): path for path in paths}


def _page() -> bytes:
    languages = [path.stem for path in _addresses(".json").values()]
    return render_to_string("surveys/phone/app.html", {"languages": languages, "modules": _addresses(".js")}).encode()


def app_files() -> dict[str, bytes]:
    """All that a phone stores to work offline, by address."""
    files = _addresses(".js", ".css", ".json", ".png", ".webmanifest")
    return {reverse("phone-app"): _page()} | {address: path.read_bytes() for address, path in files.items()}


@login_not_required
def app(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_page())


@login_not_required
def worker(request: HttpRequest) -> HttpResponse:
    """Its text changes whenever a file does, which is what makes a phone fetch the new version."""
    hashes = {url: f"sha256-{b64encode(sha256(content).digest()).decode()}" for url, content in app_files().items()}
    files = json.dumps(hashes)
    version = sha256(files.encode()).hexdigest()[:16]
    script = (
        f'import {{ serveOffline }} from "{static("surveys/phone/offline.js")}";\nserveOffline("{version}", {files});\n'
    )
    return HttpResponse(script, content_type="text/javascript")
