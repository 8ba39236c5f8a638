"""An outcome's summary, for a terminal."""

from typing import Any


def summary_text(summary: dict[str, Any]) -> str:
    lines = [f"{summary['house']} seats, {summary['majority']} for a majority."]
    alliances = [side for side in summary["sides"] if side["members"] != [side["name"]]]
    for heading, standings in (("Party", summary["parties"]), ("Alliance", alliances), ("Bloc", summary["blocs"])):
        if shown := [each for each in standings if each["seats"] >= 0.5 or each.get("share", 1) >= 0.01]:
            lines += ["", f"{heading:<20}{'Seats':>7}{'90% range':>13}{'Leads':>7}{'Vote':>7}{'Majority':>10}"]
            lines += map(_row, shown)
    lines.append("")
    for lean in summary["leans"]:
        seats = lean["sides"].get(lean["towards"], {"seats": 0})["seats"]
        lines.append(f"With a lean of {lean['points']} points to {lean['towards']} taken out, it wins {seats:.1f}.")
    return "\n".join(lines + [f"Note: {note}" for note in summary["notes"]])


def _row(standing: dict[str, Any]) -> str:
    spread = f"{standing['low']} to {standing['high']}"
    vote = f"{standing['share']:.1%}" if "share" in standing else ""
    leads, majority = standing.get("leads", ""), standing["majority"]
    return f"{standing['name']:<20}{standing['seats']:>7.1f}{spread:>13}{leads:>7}{vote:>7}{majority:>10.0%}"
