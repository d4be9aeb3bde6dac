"""What a competition's open pages keep up with: its announcements, and its phase."""

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from community.announcements import latest
from competitions.models import Competition
from competitions.viewer import Viewer
from podium.page_cache import Rendered, rendered_pages

register = template.Library()


@register.filter
def announcement_items(viewer: Viewer) -> SafeString:
    """The same for every reader, so the Markdown is rendered once for each change."""

    def render() -> Rendered:
        shown = latest(viewer)
        return Rendered(len(shown), render_to_string("community/announcement_items.html", {"latest": shown}).encode())

    competition = viewer.competition
    version = (competition.announcements_version, competition.slug)
    return SafeString(rendered_pages.get((competition.uid, "announcements"), version, render).content.decode())


@register.filter
def phase(competition: Competition) -> str:
    """Differs whenever a page that is left open needs loading again."""
    return f"{competition.state} {competition.ends_at.timestamp():.0f} {competition.paused}"


def news_headers(competition: Competition) -> dict[str, str]:
    """Any poll that carries these spares the bar its own, which halves a hall's requests."""
    return {"Announcements-Version": str(competition.announcements_version), "Competition-Phase": phase(competition)}
