from tests.browser import send_files, sign_in
from tests.surveys.estimates.spreadsheet import interviews


def test_a_spreadsheet_becomes_a_table_and_an_approved_download(tab, worker, survey, study):
    sign_in(tab, "director")
    file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": interviews(180).to_csv(index=False).encode()}
    send_files(tab, study, "interviews", file)
    for column in ("sex", "past_vote"):
        tab.get_by_label(f"Keep “{column}”").check()
    tab.get_by_role("button", name="Use these answers").click()
    tab.get_by_text("Sealed as past_vote").wait_for()
    tab.get_by_role("button", name="Save").click()
    tab.get_by_role("button", name="Weight the 180 accepted interviews").click()
    tab.get_by_text("effective sample size").wait_for()
    tab.get_by_role("link", name="Tables").click()
    tab.locator("#id_by").select_option("census_sex")
    tab.get_by_text("The columns differ by more than chance would explain").wait_for()

    sign_in(tab, "analyst")
    tab.goto(study.url("downloads"))
    tab.get_by_label("What it is for").fill("A thesis")
    tab.get_by_role("button", name="Ask the director").click()
    tab.get_by_text("Waiting for the director").wait_for()
    sign_in(tab, "director")
    tab.goto(study.url("downloads"))
    tab.get_by_role("button", name="Approve").click()
    tab.get_by_text("Approved by").wait_for()
    assert study.downloads.get().status == "approved"
