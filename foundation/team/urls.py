from django.urls import path

from foundation.team import cards, views

urlpatterns = [
    path("team/", views.team, name="team"),
    path("team/cards/", cards.cards, name="sign-in-cards"),
    path("team/<int:membership_id>/remove/", views.remove, name="remove-member"),
    path("team/<int:membership_id>/password/", views.new_password, name="password-link"),
]
