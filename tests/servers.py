"""Real servers on loopback ports, started and stopped by whoever needs them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

POSTPOLL = [sys.executable, "-m", "postpoll"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.1)
    return result


class Process:
    """A process and its children, which can be killed outright and started again."""

    def __init__(self, command, port=None, environment=None, **options):
        self.command, self.port = [str(word) for word in command], port
        self.options = {"env": os.environ | (environment or {}), "stdout": subprocess.DEVNULL} | options

    def start(self):
        self.process = subprocess.Popen(self.command, start_new_session=True, **self.options)
        if self.port:
            wait_for(self.listening)
        return self

    def listening(self):
        assert self.process.poll() is None, f"{self.command} stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    __enter__, __exit__ = start, kill


def web(environment=None):
    port = free_port()
    return Process([*POSTPOLL, "serve", "--web-only", "--port", port], port, environment)


def redis():
    port = free_port()
    return Process(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], port)
