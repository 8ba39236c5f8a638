"""The choice of seat rule and of pacts. Free of NumPy, so that pages can import it."""

from dataclasses import dataclass

from foundation.errors import InputError

METHODS = {
    "plurality": "First past the post",
    "dhondt": "D’Hondt",
    "sainte-lague": "Sainte-Laguë",
    "hare": "Largest remainder",
    "runoff": "Majority, with a run-off",
}


@dataclass(frozen=True)
class SeatRule:
    """`threshold` is the share of a district's votes, blanks included, that a list needs."""

    method: str = "plurality"
    threshold: float = 0.0
    first_divisor: float = 1.0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the seat rule must be one of {', '.join(METHODS)}")
        if not 0 <= self.threshold < 1:
            raise InputError("the threshold must be a fraction below 1, such as 0.03 for 3%")
        if self.threshold and not self.by_list:
            raise InputError("a threshold applies only to the list rules")
        if not 1 <= self.first_divisor < 3:
            raise InputError("the first divisor must be at least 1 and less than 3")
        if self.first_divisor != 1 and self.method != "sainte-lague":
            raise InputError("a first divisor applies only to Sainte-Laguë")

    @property
    def by_list(self) -> bool:
        return self.method in ("dhondt", "sainte-lague", "hare")


@dataclass(frozen=True)
class Pact:
    """Parties that stand down for the best placed of them. `compliance` is the part of their vote that follows."""

    parties: tuple[str, ...]
    compliance: float = 0.7

    def __post_init__(self) -> None:
        if len(set(self.parties)) < 2:
            raise InputError("a pact needs at least two parties")
        if not 0 <= self.compliance <= 1:
            raise InputError("a pact's compliance must lie between 0 and 1")
