from foundation.access import Menu
from foundation.models import Role
from foundation.uploads.views import upload_paths

urlpatterns = upload_paths(
    "interviews",
    "surveys.imports.importer.InterviewImporter",
    Role.DIRECTOR,
    menu=Menu("Fieldwork", 80, "Import interviews"),
)
