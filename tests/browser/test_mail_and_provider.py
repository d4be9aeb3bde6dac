"""A site with a mail server and an identity provider."""

import re

import pytest

from tests.browser.outside_services import identity_provider, mail_server
from tests.browser.people import PASSWORD, text_file
from tests.builders import SOLUTION
from tests.services import wait_for


@pytest.mark.slow
def test_verified_domains_mailed_notifications_password_reset_and_single_sign_on(start_site, visit):
    with mail_server() as (email_url, mailbox), identity_provider() as issuer:
        provider = {"PODIUM_OIDC_URL": issuer, "PODIUM_OIDC_CLIENT_ID": "podium", "PODIUM_OIDC_SECRET": "secret"}
        site = start_site(**provider)
        site.halt()
        site.env |= {"PODIUM_URL": site.url, "EMAIL_URL": email_url}
        site.start()

        def link_in_next_mail():
            wait_for(lambda: mailbox)
            return re.search(rf"{site.url}/\S+", mailbox.pop().get_content())[0]

        admin = visit(site).set_password(site.adduser("admin", admin=True))
        admin.go("/competitions/new/")
        admin.fill(title="In house", metric="mae", access="domain")
        admin.press("Create the draft")
        admin.choose(text_file(SOLUTION))
        admin.press("Save the solution")
        admin.follow("Access and staff")
        admin.fill(roster="example.org")
        admin.press("Save")
        admin.follow("Dashboard")
        admin.press("Launch")

        member = visit(site)
        member.go("/accounts/signup/")
        member.fill(email="member@example.org")
        member.sign_up("member")
        assert member.go("/competitions/in-house/").status == 404
        member.go(link_in_next_mail())
        member.press("Confirm")
        member.join("/competitions/in-house/")
        admin.press("Close now")
        admin.follow("Judging")
        admin.press("Reveal now")
        assert link_in_next_mail() == f"{site.url}/competitions/in-house/"

        member.context.clear_cookies()
        member.go("/accounts/password/reset/")
        member.fill(email="member@example.org")
        member.press("Send me a link")
        member.go(link_in_next_mail())
        member.fill(password1=PASSWORD[::-1], password2=PASSWORD[::-1])
        member.press("Change Password")
        member.sees("password is now changed")

        employee = visit(site)
        for admitted, outcome in {False: "Sign-up is closed", True: "employee"}.items():
            admin.go("/site/")
            admin.fill(open_signup=False, provider_signup=admitted)
            admin.press("Save")
            employee.go("/accounts/login/")
            employee.follow("your organization")
            employee.press("Continue")
            employee.sees(outcome)
        employee.faults[:] = [fault for fault in employee.faults if issuer not in fault]
