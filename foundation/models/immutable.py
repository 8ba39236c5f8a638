from typing import Any

from django.db import models


class Immutable(models.Model):
    """Other work rests on this row, so a change must be a new row."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} never changes.")
        super().save(*args, **kwargs)
