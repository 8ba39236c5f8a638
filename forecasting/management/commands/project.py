from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

import msgspec
from django.core.management.base import BaseCommand


class Command(BaseCommand):
    help = "Project seats from a folder of files: history, candidates, responses, and any of the optional ones."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder")
        parser.add_argument("--model", choices=["swing", "pooled"], help="default: as in settings.toml, or pooled")
        parser.add_argument("--seed", type=int, help="default: as in settings.toml, or 1")
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")

    def handle(self, *args: str, **options: Any) -> None:
        from forecasting.stats.folder import read_folder
        from forecasting.stats.projection import project

        inputs = read_folder(options["folder"])
        chosen = {name: options[name] for name in ("model", "seed") if options[name] is not None}
        settings = replace(inputs.settings, **chosen)
        outcome = project(replace(inputs, settings=settings))
        if options["json"]:
            everything = {"model": settings.model, "seed": settings.seed, **outcome.summary}
            everything |= {"seats": outcome.seats, "candidates": outcome.candidates}
            self.stdout.write(msgspec.json.encode(everything).decode())
        else:
            self.print_summary(settings.model, outcome.summary)

    def print_summary(self, model: str, summary: dict[str, Any]) -> None:
        self.stdout.write(
            f"{summary['house']} seats, {summary['majority']} for a majority. "
            f"The {model} model, on {summary['ballots']:,} ballots."
        )
        alliances = [side for side in summary["sides"] if side["members"] != [side["name"]]]
        for heading, standings in (("Party", summary["parties"]), ("Alliance", alliances), ("Bloc", summary["blocs"])):
            if shown := [each for each in standings if each["seats"] >= 0.5]:
                self.stdout.write(
                    f"\n{heading:<20}{'Seats':>7}{'90% range':>13}{'Leads':>7}{'Vote':>7}{'Majority':>10}"
                )
            for each in shown:
                spread, vote = f"{each['low']} to {each['high']}", f"{each['share']:.1%}" if "share" in each else ""
                self.stdout.write(
                    f"{each['name']:<20}{each['seats']:>7.1f}{spread:>13}{each.get('leads', ''):>7}{vote:>7}"
                    f"{each['majority']:>10.0%}"
                )
        self.stdout.write("")
        for lean in summary["leans"]:
            seats = lean["sides"].get(lean["towards"], {"seats": 0})["seats"]
            self.stdout.write(f"If the survey leans {lean['points']} points to {lean['towards']}, it wins {seats:.1f}.")
        for note in summary["notes"]:
            self.stdout.write(f"Note: {note}")
