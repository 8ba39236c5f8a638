"""What is left to do in a study. Each app registers its own steps in a `steps` module."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.utils.module_loading import autodiscover_modules

from foundation.models import Role, Study, User


@dataclass(frozen=True)
class Step:
    position: int
    label: str
    url: str
    done: bool
    detail: str = ""


Finder = Callable[[Study, User], Iterable[Step]]
_finders: list[tuple[tuple[Role, ...], Finder]] = []


def steps_for(*roles: Role) -> Callable[[Finder], Finder]:
    def register(finder: Finder) -> Finder:
        _finders.append((roles, finder))
        return finder

    return register


def checklist(study: Study, user: User, held: frozenset[str]) -> list[Step]:
    autodiscover_modules("steps")
    steps = [step for roles, finder in _finders if not held.isdisjoint(roles) for step in finder(study, user)]
    return sorted(steps, key=lambda step: step.position)
