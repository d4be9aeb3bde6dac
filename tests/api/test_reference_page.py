import pytest


@pytest.mark.slow
def test_the_interactive_page_makes_a_call_with_a_token_and_asks_no_other_host(live_site, chromium):
    with chromium.new_context() as context:
        page, elsewhere, complaints = context.new_page(), [], []

        def keep_to_the_site(route):
            if route.request.url.startswith(f"{live_site.url}/"):
                route.continue_()
            else:
                elsewhere.append(route.request.url)
                route.abort()

        page.route("**/*", keep_to_the_site)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(f"{live_site.url}/api/v1/docs/")
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".auth-container input").fill(live_site.adduser("explorer").token)
        page.locator(".auth-container").get_by_text("Authorize", exact=True).click()
        page.locator(".auth-container").get_by_text("Close").click()
        page.get_by_placeholder("Filter by tag").fill("Account")
        page.get_by_text("Read your account").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        assert '"explorer"' in page.locator(".live-responses-table .highlight-code").inner_text()
        assert (elsewhere, complaints) == ([], [])
