from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from foundation.backups import back_up


class Command(BaseCommand):
    help = "Write every study to one file, without the ballot keys."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Wrote {file}. It holds voters' names, so guard it. It holds no ballot key.")
