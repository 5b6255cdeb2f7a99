import pytest
from playwright.sync_api import expect

from tests.browser.test_listening import select
from tests.conftest import OWNER

VIDEO = "https://www.youtube.com/watch?v=a1B2c3D4e5A"


@pytest.fixture
def filmed(site, bulletin):
    site.patch(f"/api/v1/{bulletin}", json={"video_url": VIDEO}, headers=OWNER).raise_for_status()
    yield bulletin
    site.patch(f"/api/v1/{bulletin}", json={"video_url": None}, headers=OWNER).raise_for_status()


def test_a_selection_and_its_quotation_link_to_the_video_at_their_time(page, filmed):
    page.goto(filmed)
    select(page, "swimmers met")
    expect(page.get_by_role("link", name="Watch at 0:09")).to_have_attribute("href", f"{VIDEO}&t=9s")
    page.get_by_text("Copy quotation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[-1] == f"Watch at 0:09: {VIDEO}&t=9s"
