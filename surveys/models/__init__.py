from surveys.models.ballots import BallotKey, Snapshot
from surveys.models.papers import BallotPaper
from surveys.models.quality import BackCheck, BoothOutcomes, SetAside, Standing
from surveys.models.questionnaires import FormVersion
from surveys.models.visits import Ink, Outcome, StrayRecord, Visit
