from django.urls import path

from surveys.ballots import key_views

urlpatterns = [
    path("ballot-key/", key_views.ballot_key, name="ballot-key"),
]
