import os
import signal
from contextlib import suppress

from playwright.sync_api import Error

from sampling.models import Person
from surveys.ballots.seal import SEAL_BYTES
from surveys.models import StrayRecord, Visit
from surveys.phone import shell
from tests.surveys.phone.handset import SCREEN, Handset
from tests.surveys.phone.office import opened


def test_25_offline_interviews_survive_a_killed_browser(
    playwright, launch_options, live_server, network, fieldwork, card, tmp_path
):
    for n in range(5, 25):
        Person.objects.create(booth=fieldwork.booth, probability=0.1, serial=1000 + n, name=f"Listed person {n:02}")
    marked = {person.name: [1, 2, 3, 4, None][person.pk % 5] for person in fieldwork.booth.people.all()}
    names, faults = list(marked), []

    def switch_on(**options):
        options |= launch_options | SCREEN
        context = playwright.chromium.launch_persistent_context(tmp_path, base_url=live_server.url, **options)
        return Handset(context.pages[0], network, faults)

    phone = switch_on().sign_in(card)
    try:
        phone.go_offline()
        phone.tap("Booth 007")
        for name in names[:12]:
            phone.interview(name, marked[name])
        phone.begin(names[12])
        phone.type("77")
        phone.tap("Next")
        phone.choose("No")
        phone.stored()  # a read waits for the writes before it
        os.kill(int((tmp_path / "SingletonLock").readlink().name.rpartition("-")[2]), signal.SIGKILL)
        with suppress(Error):
            phone.page.context.close()

        phone = switch_on(offline=True)
        phone.home()
        phone.sees("Unsent: 12")
        phone.tap("Continue interview")
        phone.sees("Any rally?")
        phone.tap("Next")
        phone.conclude(marked[names[12]])
        for name in names[13:]:
            phone.interview(name, marked[name])
        phone.sees("Unsent: 25")
        assert not Visit.objects.exists()

        phone.reconnect()
        phone.sees("Unsent: 0")
    finally:
        phone.page.context.close()

    visits = list(Visit.objects.all())
    assert len(visits) == 25 and not StrayRecord.objects.exists() and not faults
    assert {visit.person.name: opened(visit).serial for visit in visits} == marked
    assert {len(visit.seal) for visit in visits} == {SEAL_BYTES}
    assert Visit.objects.get(person__name=names[12]).answers == {"age": 77, "rally": "no"}


def test_a_sync_that_changes_nothing_leaves_the_buttons_under_the_thumb_alone(phone):
    phone.go_offline()
    phone.tap("North voter 0", "Not at home", "Save")
    phone.sees("To visit")
    row = phone.page.locator(".row").first.element_handle()
    phone.reconnect()
    phone.sees("Unsent: 0")
    assert row.evaluate("row => row.isConnected")


def test_the_browser_sends_work_after_the_app_is_closed(phone, live_server):
    phone.go_offline()
    phone.interview("North voter 0")
    context = phone.page.context
    watcher = context.new_page()
    devtools, registrations = context.new_cdp_session(watcher), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    phone.page.close()
    phone.reconnect()
    event = {"origin": live_server.url, "tag": "unsent", "lastChance": False}
    devtools.send("ServiceWorker.dispatchSyncEvent", event | {"registrationId": registrations[0]["registrationId"]})
    for _ in range(200):
        if Visit.objects.exists():
            break
        watcher.wait_for_timeout(100)
    assert Visit.objects.get().outcome == "interviewed"


def test_a_new_version_replaces_the_old_and_keeps_unsent_work(phone, monkeypatch):
    phone.go_offline()
    phone.interview("North voter 0")
    before = phone.page.evaluate("caches.keys()")
    page = shell._page()
    monkeypatch.setattr(shell, "_page", lambda: page.replace(b"<title>Postpoll", b"<title>Upgraded"))
    phone.network.takes_uploads = False
    phone.reconnect()
    phone.page.evaluate("""async () => {
        const replaced = new Promise((done) => navigator.serviceWorker.addEventListener("controllerchange", done));
        await (await navigator.serviceWorker.ready).update();
        await replaced;
    }""")
    phone.go_offline()
    phone.home()
    after = phone.page.evaluate("caches.keys()")
    assert phone.page.title() == "Upgraded" and len(after) == 1 and after != before
    phone.sees("Unsent: 1")
