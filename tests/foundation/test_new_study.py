import pytest
from django.urls import reverse

from foundation.models import Study


@pytest.mark.parametrize(
    ("customs", "given", "zone"), [("india", "", "Asia/Kolkata"), ("lists", "", None), ("lists", "UTC", "UTC")]
)
def test_only_an_indian_study_has_a_time_zone_without_choosing_one(director, customs, given, zone):
    director.post(reverse("new-study"), {"name": "New", "customs": customs, "time_zone": given})
    assert Study.objects.filter(name="New").values_list("time_zone", flat=True).first() == zone
