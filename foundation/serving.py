"""Preparing the data folder, and serving the site with workers beside it."""

import gc
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from foundation.errors import InputError

LOCAL_WORKERS = 2  # as many as Celery runs, so that one long job holds up no other


def prepare() -> None:
    settings.DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    call_command("migrate", verbosity=0, skip_checks=True)


def address(port: int) -> str:
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port}"


def serve(port: int, greeting: str, with_worker: bool = True) -> None:
    """Serve on the loopback address until interrupted. The greeting is printed once the port is open."""
    # Behind HTTPS the only client is the proxy on this machine, and waitress drops its headers unless told.
    proxy = {"trusted_proxy": "127.0.0.1", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"}
    get_resolver().reverse_dict  # noqa: B018 - imports every page now, so that no first request pays for it
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            host="127.0.0.1",
            port=port,
            threads=4,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            **(proxy if settings.HTTPS else {}),
        )
    except OSError as error:
        raise InputError(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.") from None
    gc.freeze()  # otherwise a page that builds many objects has the collector walk all of Django again and again
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _workers((1 if settings.REDIS_URL else LOCAL_WORKERS) if with_worker else 0):
        print(greeting, flush=True)
        server.run()


@contextmanager
def _workers(count: int) -> Iterator[None]:
    """Keep worker processes alive, starting another whenever one dies."""
    stopping = threading.Event()

    def keep_alive() -> None:
        while not stopping.is_set():
            with subprocess.Popen([sys.executable, "-m", "postpoll", "worker"]) as process:
                while not stopping.wait(1) and process.poll() is None:
                    pass
                process.terminate()

    keepers = [threading.Thread(target=keep_alive) for _ in range(count)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()
