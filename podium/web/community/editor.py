"""The Markdown editor that posts, announcements and write-ups share."""

from django import forms
from django.http import HttpRequest, JsonResponse
from django.urls import path

from accounts.refusals import invalid
from accounts.throttle import Throttle
from community.writing import markdown_source, require_taking_part, spend
from competitions.models.competition import MAX_MARKDOWN
from competitions.viewer import Viewer
from podium.web.doors import action, posted
from podium.web.markdown import to_html

PREVIEWS = Throttle("previews", 60, 60, "You have asked for a great many previews.")


class BodyForm(forms.Form):
    # The rules check the length, once line breaks are counted as the browser counts them.
    body = forms.CharField(label="Text", required=False, strip=False)


@action("discussion")
def preview(request: HttpRequest, viewer: Viewer) -> JsonResponse:
    require_taking_part(viewer)
    spend(viewer, PREVIEWS)
    source = markdown_source(posted(request, BodyForm)["body"])
    if len(source) > MAX_MARKDOWN:
        raise invalid("body", f"The text is longer than {MAX_MARKDOWN:,} characters.")
    return JsonResponse({"html": to_html(source)})


urlpatterns = [path("preview/", preview, name="preview_markdown")]
