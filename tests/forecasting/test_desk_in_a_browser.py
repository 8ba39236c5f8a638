from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import sign_in


def test_an_analyst_changes_an_alliance_projects_and_tries_a_bloc_on_a_phone(tab, worker, desk):
    desk.interview([1, 1, 2])
    tab.set_viewport_size({"width": 360, "height": 800})
    sign_in(tab, "analyst")
    tab.goto(desk.study.url("scenario-changes", desk.main.pk))
    tab.get_by_role("link", name="New party").click()
    tab.get_by_label("New party").fill("RED")
    tab.get_by_label("Takes from").fill("BLUE")
    tab.get_by_role("button", name="Add").click()
    expect(tab.get_by_role("row", name="North")).to_contain_text("BLUE → RED")

    tab.get_by_role("button", name="Run it").click()
    tab.get_by_role("img", name="Projected seats").wait_for(timeout=90_000)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert [fault["id"] for fault in Axe().run(tab).response["violations"]] == []

    tab.get_by_role("link", name="Blocs").click()
    tab.get_by_label("RED").check()
    tab.get_by_role("heading", name="RED").wait_for()
    tab.get_by_label("BLUE").check()
    tab.get_by_role("heading", name="RED + BLUE").wait_for()
    tab.get_by_label("Name").fill("Grand coalition")
    tab.get_by_role("button", name="Show it with every run").click()
    expect(tab.get_by_role("row", name="Grand coalition")).to_contain_text("RED, BLUE")
