import os
import subprocess
import sys

from django.core.management import call_command


def run(code, tmp_path, **environment):
    environment = (
        os.environ | {"POSTPOLL_DATA": str(tmp_path), "DJANGO_SETTINGS_MODULE": "postpoll.settings"} | environment
    )
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    return subprocess.run([sys.executable, *code], env=environment, capture_output=True, text=True)


def test_the_web_process_starts_without_the_numerical_libraries(tmp_path):
    code = "import sys, django; django.setup(); import postpoll.urls; print({'numpy', 'pandas'} & set(sys.modules))"
    assert run(["-c", code], tmp_path).stdout == "set()\n"


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    done = run(
        ["-m", "postpoll", "check", "--deploy", "--fail-level=WARNING"], tmp_path, POSTPOLL_URL="https://poll.example"
    )
    assert done.returncode == 0, done.stderr


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
