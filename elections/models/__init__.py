from elections.models.booths import Booth, BoothFrame, BoothResult
from elections.models.profiles import CensusShare, PastResult
from elections.models.seats import Candidate, Phase, Seat, Status

__all__ = ["Booth", "BoothFrame", "BoothResult", "Candidate", "CensusShare", "PastResult", "Phase", "Seat", "Status"]
