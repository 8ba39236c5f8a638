from surveys.models.ballots import BallotKey, Snapshot
from surveys.models.papers import BallotPaper
from surveys.models.questionnaires import FormVersion
from surveys.models.visits import Ink, Outcome, StrayRecord, Visit

__all__ = ["BallotKey", "BallotPaper", "FormVersion", "Ink", "Outcome", "Snapshot", "StrayRecord", "Visit"]
