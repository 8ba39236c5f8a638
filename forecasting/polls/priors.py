"""A poll forecast as the pooled model's prior."""

import pandas as pd

from elections.stats.layouts import INDEPENDENT, NOTA
from forecasting.models import Run
from forecasting.stats.polls.layouts import OTHERS
from foundation.errors import InputError

LEAST_SD = 0.005


def poll_prior(run: Run) -> pd.DataFrame:
    """state, party, share and sd: by state or, for a forecast counted nationwide, under the state ""."""
    if run.settings.get("example"):
        raise InputError(f"“{run}” is an invented example, so it cannot be a prior. Choose another in the scenario.")
    if run.settings.get("own_waves") and run.after_voting:
        raise InputError(f"“{run}” holds this study's own ballots, so as a prior it would count them twice.")
    nationwide = run.settings.get("nationwide") or run.settings.get("rule", {}).get("nationwide")
    areas = [{"state": "", "parties": run.summary["parties"]}] if nationwide else run.summary["states"]
    rows = [
        (area["state"], each["party"], each["share"], max(each["share_sd"], LEAST_SD))
        for area in areas
        for each in area["parties"]
        if each["party"] not in (OTHERS, INDEPENDENT, NOTA) and each["share_sd"]
    ]
    return pd.DataFrame(rows, columns=["state", "party", "share", "sd"])
