from django.urls import path

from foundation.uploads import views

urlpatterns = [path("uploads/<uuid:upload_id>/", views.review, name="review-upload")]
