from elections.models.booths import Booth, BoothFile, BoothFrame, BoothLink, BoothResult, PastBooths
from elections.models.profiles import CensusShare, PastResult, SeatCensusShare, Spelling, Transfer
from elections.models.seats import Candidate, Phase, Seat, Status
