from django.urls import path

from forecasting.runs import blocs, seats
from forecasting.runs import views as runs
from foundation.uploads.views import upload_paths

urlpatterns = [
    path("projection/", runs.projection, name="projection"),
    path("projection/run/", runs.project, name="project"),
    path("projection/<int:run_id>/", runs.overview, name="run"),
    path("projection/<int:run_id>/seats/", seats.seats, name="run-seats"),
    path("projection/<int:run_id>/seats/<int:place>/", seats.seat, name="run-seat"),
    path("projection/<int:run_id>/blocs/", blocs.blocs, name="run-blocs"),
    path("projection/<int:run_id>/about/", runs.about, name="run-about"),
    path("projection/<int:run_id>/files/<slug:name>.<slug:kind>", runs.files, name="run-file"),
    path("projection/<int:run_id>/folder/", runs.ask_for_folder, name="run-folder"),
    path("runs/", runs.runs, name="runs"),
    *upload_paths("result", "forecasting.scoring.ResultImporter", *runs.DESK),
]
