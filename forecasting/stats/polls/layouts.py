"""The tables of a poll folder."""

from dataclasses import replace

from elections.stats import layouts as election
from elections.stats.totals import MEASURE, OUTCOME
from foundation.tables.layout import Column, Layout

MODELS = {
    "levels": "Polls at several levels",
    "groups": "Polls by voter group",
    "ensemble": "History, polls and economy",
}
OTHERS = "Others"
MOST_PARTIES = 30
KINDS = ("poll", "vote model", "seat model", "bookmaker")

PARTY = replace(election.PARTY, help="", example="Harbour", identifies="list")
YEAR = Column("year", "integer", aliases=("election",), minimum=1800, maximum=2200, example="2022")
REMARKS = (
    "client",
    "poll",
    "election",
    "fieldwork",
    "published",
    "mode",
    "note",
    "source",
    "id",
    "lead",
    "total",
    "moe",
    "marginoferror",
)

POLLS = Layout(
    "polls",
    (
        Column(
            "pollster", label=True, aliases=("firm", "polling firm", "agency"), example="Compass", identifies="other"
        ),
        Column("start", "date", required=False, aliases=("start date", "fieldwork start"), example="2026-04-01"),
        Column("end", "date", aliases=("date", "end date", "fieldwork end"), help="Of fieldwork", example="2026-04-03"),
        Column(
            "size",
            "number",
            False,
            aliases=("n", "sample", "sample size"),
            minimum=1,
            maximum=1e7,
            example="1200",
            people=True,
        ),
        Column(
            "area",
            required=False,
            label=True,
            aliases=("state", "province", "region"),
            help="Blank for the whole country",
        ),
        Column("group", required=False, label=True, aliases=("voter group",), help="Blank for all voters"),
        Column("weight", "number", False, minimum=0, maximum=1, help="How representative it is, from 0 to 1"),
        Column(
            "undecided",
            "number",
            required=False,
            aliases=("don't know", "DK"),
            minimum=0,
            help="With non-voters, if they are in the poll's base",
        ),
    ),
    keep_others=True,
)
CANDIDATES = replace(
    election.CANDIDATES,
    columns=[
        replace(each, identifies="list") if each.name == "party" else each for each in election.CANDIDATES.columns
    ],
)
DISTRICTS = replace(election.DISTRICTS, keep_others=True)
ECONOMY = Layout(
    "economy",
    (
        YEAR,
        Column(
            "government", required=False, label=True, help="The party in office for most of the year", example="Harbour"
        ),
        Column("growth", "number", False, aliases=("GDP growth", "GDP growth pct"), example="4.1"),
        Column("inflation", "number", False, aliases=("inflation pct",), example="9.5"),
        Column("unemployment", "number", False, aliases=("unemployment pct",), example="6.0"),
        Column("depreciation", "number", False, help="The currency's fall in the year", example="12"),
        Column("perception", "number", False, help="The share who tell polls that times are good", example="41"),
    ),
)
PREDICTIONS = Layout(
    "predictions",
    (
        Column("predictor", label=True, aliases=("forecaster", "bookmaker"), example="Abacus"),
        Column("kind", required=False, choices=KINDS, help="Follows from the measure if blank"),
        Column("date", "date", aliases=("time",), help="With the time of day, if it matters", example="2026-04-03"),
        MEASURE,
        replace(OUTCOME, help="Or an answer to the question"),
        Column("value", "number", False, minimum=0, help="Per cent of votes, seats, or a chance", example="38.5"),
        Column("low", "number", False, minimum=0, help="Of its range"),
        Column("high", "number", False, minimum=0),
        Column("odds", required=False, aliases=("back",), help="In place of a value: 9/2, evens or 5.5"),
    ),
)
LIST_VOTES = Layout(
    "list votes",
    (
        Column("district", label=True, example="North", identifies="place"),
        Column("seats", "integer", blank=True, minimum=1, maximum=2000, help="That the district fills", example="9"),
        replace(PARTY, label=False),
        election.VOTES,
        Column("blank", "integer", False, minimum=0, help="The district's blank votes, which count for the threshold"),
        Column("threshold", "number", False, minimum=0, help="This party's own, such as 0.07"),
        Column("national_threshold", "number", False, minimum=0, help="This party's own, or 0 if it needs none"),
    ),
)
