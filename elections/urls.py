from django.urls import path

from elections.booth_history import views as booth_history
from elections.matching.views import match_files
from elections.overview import views as overview
from elections.seats import phases, views
from foundation.access import DESK
from foundation.models import Role
from foundation.uploads.views import upload_paths

urlpatterns = [
    path("election/", overview.election, name="election"),
    path("election/match/", match_files, name="match-files"),
    path("election/booths/", overview.booth_lists, name="booth-lists"),
    path("election/census/", overview.census, name="census"),
    path("election/<slug:table>.csv", overview.download, name="election-table"),
    path("seats/", views.seats, name="seats"),
    path("seats/new/", views.seat, name="new-seat"),
    path("seats/<int:seat_id>/", views.seat, name="seat"),
    path("phases/", phases.phases, name="phases"),
    path("phases/<int:number>/close/", phases.close_phase, name="close-phase"),
    path("booth-history/", booth_history.booths, name="booth-history"),
    path("booth-history/confirm/", booth_history.confirm, name="confirm-links"),
    path("booth-history/<int:booth_id>/", booth_history.booth, name="booth-past"),
    *upload_paths("history", "elections.importers.results.HistoryImporter", Role.DIRECTOR),
    *upload_paths("crosswalk", "elections.importers.results.CrosswalkImporter", *DESK),
    *upload_paths("candidates", "elections.importers.candidates.CandidatesImporter", Role.DIRECTOR),
    *upload_paths("dates", "elections.importers.candidates.DatesImporter", Role.DIRECTOR),
    *upload_paths("census", "elections.importers.census.CensusImporter", *DESK),
    *upload_paths("part-census", "elections.importers.census.PartCensusImporter", *DESK),
    *upload_paths("booths", "elections.importers.booths.BoothsImporter", Role.DIRECTOR),
    *upload_paths("past-booths", "elections.importers.past_booths.PastBoothsImporter", Role.DIRECTOR),
]
