from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

import msgspec
from django.core.management.base import BaseCommand

from forecasting.stats.folder import read_folder
from forecasting.stats.projection import project
from forecasting.stats.summary_text import summary_text


class Command(BaseCommand):
    help = "Project seats from a folder of files: history, candidates, responses, and any of the optional ones."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder")
        parser.add_argument("--model", choices=["swing", "pooled"], help="default: as in settings.toml, or pooled")
        parser.add_argument("--seed", type=int, help="default: as in settings.toml, or 1")
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")

    def handle(self, *args: str, **options: Any) -> None:
        inputs = read_folder(options["folder"])
        chosen = {name: options[name] for name in ("model", "seed") if options[name] is not None}
        settings = replace(inputs.settings, **chosen)
        outcome = project(replace(inputs, settings=settings))
        if options["json"]:
            everything = {"model": settings.model, "seed": settings.seed, **msgspec.structs.asdict(outcome.summary)}
            everything |= {"seats": outcome.seats, "candidates": outcome.candidates}
            self.stdout.write(msgspec.json.encode(everything).decode())
        else:
            self.stdout.write(f"The {settings.model} model, on {outcome.summary.ballots:,} ballots.")
            self.stdout.write(summary_text(outcome.summary))
