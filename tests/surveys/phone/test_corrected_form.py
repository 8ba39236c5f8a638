"""A draft can move to a corrected questionnaire, with the answers that still mean the same."""

from surveys.models import Visit
from tests.surveys.fieldwork import publish_markdown

FAULTY = """
| survey |
| | type | name | label | required | constraint | secret |
| | integer | age | Your age? | yes | | |
| | select_one issues | issue | Main issue? | yes | | |
| | integer | income | Income a month? | | | |
| | integer | rating | Leader out of ten? | | | |
| | text | town | Town? | | | |
| | integer | rooms | Rooms? | yes | . < 0 | |
| choices |
| | list_name | name | label |
| | issues | 1 | Prices |
| | issues | 3 | Other |
"""
CORRECTED = (
    FAULTY.replace(". < 0", ". > 0")
    .replace("Other", "Corruption")
    .replace("a month", "a year")
    .replace("ten? | | | |", "ten? | | | yes |")
)


def test_a_draft_stuck_on_a_faulty_version_moves_to_the_corrected_one(new_phone, fieldwork, card):
    publish_markdown(fieldwork.wave, FAULTY)
    phone = new_phone().sign_in(card)
    phone.tap("Booth 007")
    phone.begin("North voter 0")
    phone.type("40")
    phone.tap("Next")
    phone.answer("Other")
    for text in ("900", "7", "Agra", "2"):
        phone.type(text)
        phone.tap("Next")
    phone.sees("not allowed")
    assert "corrected" not in phone.text()
    phone.tap("Pause or stop", "Finish later")
    phone.sees("To visit")
    corrected = publish_markdown(fieldwork.wave, CORRECTED)
    phone.send_now()
    phone.tap("Back", "Continue interview", "Use the corrected questionnaire")
    phone.sees("Main issue?")
    assert phone.page.locator(":checked").count() == 0 and "corrected" not in phone.text()
    phone.answer("Prices")
    phone.sees("Income a year?")
    phone.tap("Next", "Next", "Next")
    phone.to_ballot()
    phone.mark(1)
    phone.tap("Confirm", "Will not say")
    phone.sees("Please give the phone back")
    phone.send_now()
    visit = Visit.objects.get()
    assert (visit.form, visit.answers) == (corrected, {"age": 40, "issue": "1", "town": "Agra", "rooms": 2})
    assert "old_form" not in visit.flags
