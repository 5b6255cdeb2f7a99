from playwright.sync_api import expect


def test_a_hits_context_opens_in_place_with_its_neighbours(page):
    page.goto("search?q=lighthouse")
    context = page.locator(".hit .context").first
    context.get_by_text("Context").click()

    expect(context.locator("p").nth(1)).to_be_visible()
    expect(context.locator(".own")).to_contain_text("lighthouse", ignore_case=True)
    assert page.url.endswith("search?q=lighthouse")
