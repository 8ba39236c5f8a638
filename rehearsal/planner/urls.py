from django.urls import path

from rehearsal.planner import views

urlpatterns = [path("waves/<int:wave_id>/planner/", views.planner, name="planner")]
