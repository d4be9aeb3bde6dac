def test_the_interactive_page_makes_a_call_and_asks_no_other_host(live_site, chromium):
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
        page.get_by_text("List metrics").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        assert '"rmse"' in page.locator(".live-responses-table .highlight-code").inner_text()
        assert (elsewhere, complaints) == ([], [])
