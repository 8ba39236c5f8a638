from importlib import import_module

from django.apps import AppConfig


class FoundationConfig(AppConfig):
    name = "foundation"

    def ready(self) -> None:
        import_module("foundation.jobs.tasks")  # for its system check, which needs the models
