"""People in browsers of their own, who do things the way that the pages offer them."""

import os
import re
from contextlib import suppress
from pathlib import Path

from django.test import Client
from playwright.sync_api import Error, expect

PASSWORD = "correct horse battery"
WIDE, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
SIZES = {"phone": PHONE, "wide": WIDE}
# A page reloads itself some seconds after the competition's state changes, which would race with a test's next step.
STAY_PUT = "addEventListener('phase-changed', event => event.stopPropagation(), true)"

expect.set_options(timeout=30_000)


class Visitor:
    """One browser profile. It notes console errors and requests to other hosts in `faults`."""

    def __init__(self, chromium, site, reloads=False, **options):
        self.site, self.faults = site, []
        self.context = chromium.new_context(base_url=site.url, viewport=WIDE, locale="en-GB", **options)
        if not reloads:
            self.context.add_init_script(STAY_PUT)
        self.page = self.context.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("pageerror", lambda error: self.faults.append(f"{self.page.url}: {error}"))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)

    def _note_console(self, message):
        # A refusal that a test provokes is logged by the browser with its 4xx status.
        refused = re.search(r"status of 4\d\d", message.text) and "/static/" not in message.location["url"]
        if message.type == "error" and not refused:
            self.faults.append(f"{self.page.url}: {message.text}")

    def _note_request(self, request):
        if not request.url.startswith((self.site.url, "data:")):
            self.faults.append(f"{self.page.url} asked for {request.url}")

    def close(self):
        # Closing a context waits without limit for a page that is in the middle of loading.
        with suppress(Error):
            self.page.goto("about:blank")
        self.context.close()

    def go(self, address):
        return self.page.goto(address)

    def fill(self, **values):
        for name, value in values.items():
            control = self.page.locator(f"main [name={name}]").first
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("element => element.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(str(value))

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()
        self.page.wait_for_load_state()

    def press(self, name, within=None):
        """Press a button that leads to a page, and wait for that page."""
        with self.page.expect_navigation():
            (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def press_in_vain(self, name, refusal):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        expect(self.page.locator(".form-error")).to_contain_text(refusal)

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def choose(self, *files):
        self.page.locator("main input[type=file]").first.set_input_files(files)

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).or_(self.page.get_by_role("button", name=name)).first.click()
        return Path(download.value.path()).read_bytes()

    def sign_up(self, name):
        if "/accounts/signup/" not in self.page.url:
            self.go("/accounts/signup/")
        self.fill(username=name, password1=PASSWORD)
        self.press("Sign Up")
        return self

    def sign_in(self, user):
        """Take a session for a user of `site_in_process`."""
        client = Client()
        client.force_login(user)
        self.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": self.site.url}])
        return self

    def set_password(self, account):
        """Sign in through the one-time link that `podium adduser` printed."""
        self.go(account.link[account.link.index("/password/") :])
        self.fill(new_password1=PASSWORD, new_password2=PASSWORD)
        self.press("Save and sign in")
        return self

    def join(self, link, team_name=""):
        self.go(link)
        self.follow("Join")
        self.fill(team_name=team_name, accept_rules=True)
        self.press("Join the competition")
        return self

    def submit(self, file):
        """Send a file from the Submit page and return what the page then says of it."""
        if not self.page.url.endswith("/submit/"):
            self.follow("Submit")
        outcome = self.page.locator("#outcome")
        outcome.evaluate("element => element.replaceChildren()")
        self.choose(file)
        expect(outcome).to_contain_text(re.compile("Public score|was not scored|is guarded"))
        return outcome

    def board(self):
        """(team, score) for each ranked row on the page."""
        rows = self.page.locator("table.board tbody tr:not(.benchmark)")
        scores = [cell.split()[0] for cell in rows.locator(".score").all_inner_texts()]  # An interval may follow.
        return list(zip(rows.locator("bdi").all_inner_texts(), scores, strict=True))

    def photograph(self, name, sizes=SIZES):
        """Save the page wide and phone-sized, if SCREENSHOTS names a folder."""
        if folder := os.environ.get("SCREENSHOTS"):
            for size, viewport in sizes.items():
                self.page.set_viewport_size(viewport)
                self.page.wait_for_timeout(150)
                self.page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True, animations="disabled")


def text_file(text, name="file.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
