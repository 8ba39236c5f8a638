from django.urls import path

from surveys.board import views

urlpatterns = [
    path("board/", views.board, name="board"),
    path("board/<int:booth_id>/replace/", views.replace_booth, name="replace-booth"),
]
