"""A small finished survey, brought in through the import page."""

from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from elections.models import Candidate, CensusShare, Phase, Seat
from sampling.models import Wave
from tests.cast import finish, upload
from tests.surveys.fieldwork import open_fieldwork

PARTIES = ["RED", "BLUE", "IND", "IND", "NOTA"]


def interviews(count=480, seed=1):
    """Women are a third of the sample and favour RED. Three people in all are Jains."""
    rng = np.random.default_rng(seed)
    row = np.arange(count)
    woman = row % 9 < 3
    return pd.DataFrame(
        {
            "state": np.where(row < count / 2, "North", "South"),
            "seat": row // 10 % 4 + 1,
            "booth": [f"{booth:03}" for booth in row // 10],
            "date": "2026-04-11",
            "vote": np.where(rng.random(count) < np.where(woman, 0.8, 0.3), "RED", "BLUE"),
            "ink": np.where(rng.random(count) < 0.85, "yes", "no"),
            "voted": "yes",
            "sex": np.where(woman, "Female", "Male"),
            "age": rng.integers(18, 80, count),
            "religion": np.where(row < 3, "Jain", rng.choice(["Hindu", "मुस्लिम", "=1+1"], count)),
            "past_vote": rng.choice(["leftwards", "rightwards"], count),
            "respondent name": [f"Respondent {n}" for n in row],
        }
    )


@pytest.fixture
def survey(study, director, analyst):
    """Two states of four seats, with a census. `survey.bring(frame)` imports; `survey.weigh()` opens Weights."""
    phase = Phase.objects.create(study=study, number=1, poll_date=date(2026, 4, 10))
    for state, electors in (("North", 30_000), ("South", 10_000)):
        for number in range(1, 5):
            seat = Seat.objects.create(
                study=study, state=state, number=number, name=f"{state}gate {number}", phase=phase, electors=electors
            )
            Candidate.objects.bulk_create(
                Candidate(seat=seat, serial=serial, party=party, name=f"Candidate {serial}")
                for serial, party in enumerate(PARTIES, 1)
            )
        for category in ("F", "M"):
            CensusShare.objects.create(study=study, state=state, variable="sex", category=category, share=0.5)
    open_fieldwork(study)
    wave = Wave.objects.create(study=study, name="Post-poll")

    def bring(frame, into=wave, save=True):
        files = {"interviews.csv": frame.to_csv(index=False).encode()}
        return upload(director, study.url("upload-interviews"), files, save, wave=into.pk)

    def weigh(which=wave):
        return finish(analyst, analyst.post(study.url("weigh", which.pk)))

    def table(which=wave, **query):
        return analyst.get(f"/api/v1/studies/{study.pk}/waves/{which.pk}/table/", query).json()

    return SimpleNamespace(wave=wave, director=director, analyst=analyst, bring=bring, weigh=weigh, table=table)
