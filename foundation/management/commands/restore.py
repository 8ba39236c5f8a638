from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from foundation.backups import restore


class Command(BaseCommand):
    help = "Load a backup into an empty SQLite or PostgreSQL database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file)
        self.stdout.write("Restored. Each director now restores their study's key on its Ballot key page.")
