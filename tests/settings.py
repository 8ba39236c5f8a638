import atexit
import os
import shutil
import tempfile

os.environ["POSTPOLL_DATA"] = tempfile.mkdtemp(prefix="postpoll-tests-")
atexit.register(shutil.rmtree, os.environ["POSTPOLL_DATA"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop in the tests' thread

from postpoll.settings import *  # noqa: E402, F403
from postpoll.settings import DATA, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}  # a file, so that threads lock as they really do
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
REDIS_URL = ""
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
