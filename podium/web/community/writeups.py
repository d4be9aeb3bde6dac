"""Reading write-ups, and a team's editor for its own."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path

from community import handing_in, marking, writeups
from community.awards import awards_for
from community.models.talk import MAX_TITLE
from community.rubric import criteria_for
from community.writing import takes_part
from competitions.models.competition import MAX_MARKDOWN
from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.downloads import send_stored
from podium.web.community.editor import BodyForm
from podium.web.community.judging import MarksForm
from podium.web.doors import action, competition_page, page_or_action, paginate, posted, show


class WriteupForm(BodyForm):
    title = forms.CharField(required=False, max_length=MAX_TITLE, help_text="Your approach in one line.")
    links = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=f"Code, notebooks or slides: up to {handing_in.MAX_LINKS} web addresses, one on each line.",
    )
    file = forms.FileField(
        label="Attachment",
        required=False,
        widget=forms.FileInput({"data-max-bytes": handing_in.MAX_ATTACHMENT_BYTES}),
        help_text=f"One file of up to {handing_in.MAX_ATTACHMENT_BYTES // 1_000_000} MB. It is never public: "
        "judges and organizers can download it, and after the reveal other competitors too.",
    )
    drop_file = forms.BooleanField(label="Remove the attachment", required=False)
    version = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_links(self) -> list[str]:
        return self.cleaned_data["links"].splitlines()


@competition_page
def writeup_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = writeups.listing(viewer)
    return show(
        request,
        viewer,
        "community/writeups.html",
        page=paginate(request, listed),
        handed_in=any(entry.writeup.team_id == viewer.team_id for entry in listed),
        criteria=criteria_for(viewer),
        awards=awards_for(viewer) if viewer.competition.revealed_at else (),
    )


@competition_page
def writeup_page(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    writeup = writeups.writeup_of(viewer, team_id)
    context: dict[str, Any] = {
        "awards": awards_for(viewer).filter(team=writeup.team),
        "may_download": takes_part(viewer),
    }
    if viewer.competition.revealed_at:
        context["row"] = open_board(viewer, Board.PRIVATE).row_of(team_id)
    if viewer.is_staff:
        marks, criteria = marking.own_marks(viewer, team_id), list(criteria_for(viewer))
        initial = {"note": marks.note, "version": writeup.version} | {str(k): f"{v:g}" for k, v in marks.points.items()}
        context |= {"marks": marks, "criteria": criteria, "form": MarksForm(initial=initial, criteria=criteria)}
    return show(request, viewer, "community/writeup.html", writeup=writeup, **context)


@competition_page
def editor(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    writeup = writeups.own_writeup(viewer)
    saved = {"title": writeup.title, "links": "\n".join(writeup.links), "version": writeup.version} if writeup else {}
    return show(
        request,
        viewer,
        "community/own_writeup.html",
        writeup=writeup,
        form=WriteupForm(initial=saved),
        spares=writeups.spare_writeups(viewer),
        criteria=criteria_for(viewer),
        may_download=True,
        limit=MAX_MARKDOWN,
    )


@action("own_writeup")
def save(request: HttpRequest, viewer: Viewer) -> str:
    handing_in.save_writeup(viewer, **posted(request, WriteupForm))
    return "Your write-up is published." if viewer.competition.revealed_at else "Your write-up is handed in."


@action("own_writeup")
def withdraw(request: HttpRequest, viewer: Viewer) -> str:
    handing_in.withdraw_writeup(viewer)
    return "Your write-up is deleted."


@action("own_writeup")
def use_spare(request: HttpRequest, viewer: Viewer, writeup_id: int) -> str:
    handing_in.hand_in_spare(viewer, writeup_id)
    return "That write-up is now the one that is handed in."


@action("own_writeup")
def discard_spare(request: HttpRequest, viewer: Viewer, writeup_id: int) -> str:
    handing_in.discard_spare(viewer, writeup_id)
    return "Discarded."


@competition_page
def download(request: HttpRequest, viewer: Viewer, attachment_id: int) -> HttpResponseBase:
    attachment = writeups.attachment_for(viewer, attachment_id)
    return send_stored(request, attachment, attachment.name)


urlpatterns = [
    path("", writeup_list, name="writeups"),
    path("own/", page_or_action(editor, save), name="own_writeup"),
    path("own/withdraw/", withdraw, name="withdraw_writeup"),
    path("own/spares/<int:writeup_id>/use/", use_spare, name="use_spare_writeup"),
    path("own/spares/<int:writeup_id>/discard/", discard_spare, name="discard_spare_writeup"),
    path("<int:team_id>/", writeup_page, name="writeup"),
    path("attachments/<int:attachment_id>/", download, name="writeup_attachment"),
]
