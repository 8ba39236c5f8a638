from django.urls import path

from foundation.team import views

urlpatterns = [
    path("team/", views.team, name="team"),
    path("team/<int:membership_id>/remove/", views.remove, name="remove-member"),
    path("team/<int:membership_id>/password/", views.password_link, name="password-link"),
]
