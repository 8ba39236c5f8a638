"""A run in one sentence."""

from forecasting.runs.lines import Line

SURE, LIKELY = 0.95, 0.75


def how_surely(chance: float) -> str:
    return "set" if chance >= SURE else "likely"


def of_a_chamber(sides: list[Line]) -> str:
    first = sides[0]
    if first.majority >= LIKELY:
        return f"{first.name} is {how_surely(first.majority)} to win a majority"
    if first.largest >= LIKELY or len(sides) == 1:
        return f"{first.name} is ahead, but a majority is {'in doubt' if first.majority > 1 - LIKELY else 'unlikely'}"
    return f"Too close to call between {first.name} and {sides[1].name}"
