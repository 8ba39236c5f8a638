"""Answers that could name a person. The analysis side never receives them, and erasure removes them."""

from django.db.models import QuerySet

from surveys.models import FormVersion
from surveys.questionnaires.logic import names_in

KINDS = {"text", "geopoint"}
APPARENT = ("age", "sex")  # noted of someone who refuses an exit poll, whatever the questionnaire


def harmless_questions(versions: QuerySet[FormVersion]) -> frozenset[str]:
    """All but free text, locations, and whatever is calculated from them. An answer to no question is not harmless."""
    questions = [question for form in versions.values_list("definition", flat=True) for question in form["questions"]]
    sources = [(question["name"], names_in(question.get("calculation"))) for question in questions]
    found = {question["name"] for question in questions if question["type"] in KINDS}
    while derived := {name for name, used in sources if not found.isdisjoint(used)} - found:
        found |= derived
    return frozenset([*APPARENT, *(name for name, _ in sources)]) - found
