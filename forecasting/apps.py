from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string


class ForecastingConfig(AppConfig):
    name = "forecasting"

    def ready(self) -> None:
        post_migrate.connect(import_string("forecasting.polls.adopting.adopt_files"), self)
