"""Follow every link as each kind of person, and hold each page to the same standards in both themes."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.test.signals import template_rendered
from django.urls import resolve
from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import expect

from accounts.models import Site
from accounts.passwords import password_link
from tests.browser.people import PHONE, WIDE, text_file
from tests.browser.showroom import TRUTH, build_showroom, table

AXE = (Path(__file__).parents[1] / "vendor/axe-core/axe.min.js").read_text()
AUDIT = """async theme => {
    document.documentElement.dataset.bsTheme = theme;
    document.dispatchEvent(new Event("theme-changed"));
    for (const animation of document.getAnimations()) animation.cancel();
    const only = theme === "dark" ? {runOnly: ["color-contrast", "link-in-text-block"]} : {};
    const {violations} = await axe.run({resultTypes: ["violations"], ...only});
    return violations.filter(it => ["serious", "critical"].includes(it.impact))
        .map(it => `${theme}: ${it.id} at ${it.nodes[0].target}: ${it.nodes[0].failureSummary}`);
}"""
SITE_PAGES = "/(?!competitions/(?!new|from-table)|join/)"
NOT_PAGES = ("download", "attachment", "notebook", "schema")
# It exists only while there is no admin; test_house_prices.py goes through it.
NOT_TOURED = {"people/setup.html"}


class Tour:
    def __init__(self):
        self.problems, self.seen = [], set()

    def inspect(self, visitor, name):
        page = visitor.page
        expect(page.locator(".math:not(.typeset), [hx-trigger=load]")).to_have_count(0)
        page.evaluate(AXE)
        found = page.evaluate(AUDIT, "dark")
        visitor.photograph(f"{name}-dark", {"wide": WIDE})
        found += page.evaluate(AUDIT, "light")
        visitor.photograph(name)
        page.set_viewport_size(PHONE)
        try:
            page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth", timeout=3000)
        except Timeout:
            found.append("wider than a phone")
        page.set_viewport_size(WIDE)
        self.problems += [f"{name}: {problem}" for problem in found]

    def crawl(self, visitor, role, *addresses, within=None):
        """Each page once for a role and a competition, following the links that match `within`."""
        waiting = list(addresses)
        while waiting:
            address = waiting.pop(0)
            match = resolve(urlsplit(address).path)
            name = "-".join([role, match.kwargs.get("slug", "site"), match.url_name or "api"])
            if name in self.seen or any(word in name for word in NOT_PAGES):
                continue
            self.seen.add(name)
            if (status := visitor.go(address).status) != 200:
                self.problems.append(f"{name}: a link leads to status {status}")
            self.inspect(visitor, name)
            links = visitor.page.evaluate(
                "[...document.links].filter(a => a.origin === location.origin).map(a => a.pathname + a.search)"
            )
            waiting += [link for link in links if within and re.match(within, link)]


@pytest.mark.slow
def test_every_page_is_accessible_fits_a_phone_and_keeps_to_its_own_host(site_in_process, visit):
    rendered = set()

    def note(template, **_):
        rendered.add(template.name)

    template_rendered.connect(note)
    room, tour = build_showroom(), Tour()
    guest = visit(site_in_process, reduced_motion="reduce")
    admin, judge, competitor = (
        visit(site_in_process, reduced_motion="reduce").sign_in(user)
        for user in (room.admin, room.judge, room.competitor)
    )
    opened, closed, revealed, empty, draft = (f"/competitions/{slug}/" for slug in room.hosts)

    tour.crawl(guest, "guest", "/", password_link(room.judge), within=SITE_PAGES)
    tour.crawl(guest, "guest", opened + "data/")
    tour.crawl(admin, "admin", "/", "/events/festival/", within=SITE_PAGES)
    for competition in (opened, revealed):
        tour.crawl(competitor, "competitor", competition, within=competition)
    invite_code = room.hosts["open"].competition.teams.last().invite_code
    extras = ["/competitions/upcoming/join/", f"{opened}team/link/{invite_code}/", "/notifications/"]
    tour.crawl(competitor, "competitor", *extras, f"/people/{room.competitor}/")
    tour.crawl(admin, "admin", opened + "desk/", within=opened + "desk/")
    tour.crawl(admin, "admin", empty, within=empty)
    tour.crawl(admin, "admin", draft + "desk/", draft + "desk/solution/", opened + "judging/writeups/")
    tour.crawl(
        judge, "judge", closed + "judging/", closed + "judging/flags/", closed + "ceremony/", within=closed + "judging/"
    )

    judge.go(closed + "judging/")
    judge.press("Preview the private board (logged)")
    tour.inspect(judge, "judge-preview")
    judge.go(closed + "ceremony/")
    judge.press("Start the ceremony")
    tour.inspect(judge, "judge-stage")
    admin.go("/competitions/from-table/")
    rows = table(TRUTH).splitlines()
    admin.choose(text_file("\n".join([f"{rows[0]},x", *(f"{row},{len(row)}" for row in rows[1:])]), "claims.csv"))
    admin.page.wait_for_url("**/from-table/*/")
    tour.inspect(admin, "admin-table-choices")
    Site.change(open_signup=False)
    for name, address in {"closed": "/accounts/signup/", "missing": "/competitions/draft/"}.items():
        guest.go(address)
        tour.inspect(guest, f"guest-{name}")

    assert "\n".join(tour.problems) == ""
    folder = settings.ASSET_DIR / "templates"
    pages = {str(path.relative_to(folder)) for path in folder.rglob("*.html") if "{% extends" in path.read_text()}
    assert pages - rendered == NOT_TOURED
