"""An outcome's summary, for a terminal."""

from collections.abc import Sequence

import pandas as pd

from forecasting.stats.records import BlocStanding, Leaning, Standing, Summary, Table


def summary_text(summary: Summary) -> str:
    lines = [f"{summary.house} seats, {summary.majority} for a majority."]
    alliances = [side for side in summary.sides if side.members != [side.name]]
    tables: dict[str, Sequence[Standing | BlocStanding]] = {
        "Party": summary.parties,
        "Alliance": alliances,
        "Bloc": summary.blocs,
    }
    for heading, standings in tables.items():
        if shown := [
            each for each in standings if each.seats >= 0.5 or isinstance(each, BlocStanding) or each.share >= 0.01
        ]:
            lines += ["", f"{heading:<20}{'Seats':>7}{'90% range':>13}{'Leads':>7}{'Vote':>7}{'Majority':>10}"]
            lines += map(_row, shown)
    lines.append("")
    for lean in summary.leans:
        seats = lean.sides.get(lean.towards, Leaning()).seats
        lines.append(f"With a lean of {lean.points} points to {lean.towards} taken out, it wins {seats:.1f}.")
    return "\n".join(lines + [f"Note: {note}" for note in summary.notes])


def table_text(table: Table) -> str:
    return f"{table.title}\n{pd.DataFrame(table.rows, columns=table.columns).to_string(index=False)}"


def _row(standing: Standing | BlocStanding) -> str:
    spread = f"{standing.low} to {standing.high}"
    leads, vote = (standing.leads, f"{standing.share:.1%}") if isinstance(standing, Standing) else ("", "")
    return f"{standing.name:<20}{standing.seats:>7.1f}{spread:>13}{leads:>7}{vote:>7}{standing.majority:>10.0%}"
