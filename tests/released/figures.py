"""Every stored figure that the API gives, by its address. It runs on any release."""

from django.test import Client

from forecasting.models import Release
from foundation.models import Role, Study
from rehearsal.team import account


def figures():
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(account(Role.DIRECTOR))
    addresses = [f"{release.get_absolute_url()}feed.json" for release in Release.objects.exclude(released_at=None)]
    for study in Study.objects.all():
        api, wave = f"/api/v1/studies/{study.pk}", study.waves.first()
        addresses += [f"{api}/runs/{run.pk}/{part}" for run in study.runs.all() for part in ("", "candidates/")]
        addresses += [f"{api}/waves/{wave.pk}/table/?item={item}&by=state" for item in ("vote", "q_issue")]
    responses = {address: client.get(address) for address in addresses}
    assert {response.status_code for response in responses.values()} == {200}
    return {address: response.json() for address, response in responses.items()}
