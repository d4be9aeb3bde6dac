"""The list of topics, one topic with its replies, and what readers do there."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from community import discussion, moderation, posting
from community.announcements import latest
from community.models.talk import MAX_POST, MAX_TITLE
from community.search import excerpts, matches
from community.writing import require_taking_part, takes_part
from competitions.viewer import Viewer
from podium.web.community.editor import BodyForm
from podium.web.doors import action, competition_page, go_to, page_or_action, paginate, posted, show, text, wants_json

TOPICS_A_PAGE = 30
REPLIES_A_PAGE = 30
ORDER_LABELS = {"active": "Active", "new": "Newest", "votes": "Most votes"}


class TopicForm(BodyForm):
    title = forms.CharField(max_length=MAX_TITLE)


@competition_page
def topic_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    search, order = text(request.GET, "q")[:200], text(request.GET, "order") or "active"
    found = matches(viewer, search)
    page = paginate(request, discussion.topics(viewer, order, found), TOPICS_A_PAGE)
    best = {topic.pk: found[topic.pk] for topic in page} if found else {}
    quoted = excerpts(viewer, list(best.values()), search)
    return show(
        request,
        viewer,
        "community/discussion.html",
        page=page,
        rows=[(it, best.get(it.pk), quoted.get(best.get(it.pk, 0))) for it in page],
        search=search,
        order=order,
        orders=ORDER_LABELS,
        may_write=takes_part(viewer),
        announcements=latest(viewer),
    )


@competition_page
def topic_page(request: HttpRequest, viewer: Viewer, topic_id: int) -> HttpResponse:
    topic = discussion.topic_for(viewer, topic_id)
    return show(
        request,
        viewer,
        "community/topic.html",
        topic=topic,
        page=paginate(request, discussion.replies(viewer, topic), REPLIES_A_PAGE),
        may_write=takes_part(viewer),
        may_reply=takes_part(viewer) and posting.is_open(viewer, topic),
        limit=MAX_POST,
    )


@competition_page
def find_post(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    """A post's lasting address. Its page moves as replies before it are deleted or hidden."""
    post = discussion.post_for(viewer, post_id)
    address = reverse("topic", args=[viewer.competition.slug, post.topic_id or post.pk])
    if post.topic is None:
        return redirect(address)
    before = discussion.replies(viewer, post.topic).filter(pk__lt=post.pk).count()
    return redirect(f"{address}?page={before // REPLIES_A_PAGE + 1}#post-{post.pk}")


@competition_page
def new_topic_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    require_taking_part(viewer)
    return show(request, viewer, "community/post_form.html", form=TopicForm(), limit=MAX_POST)


@action("discussion")
def start_topic(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return go_to(request, posting.start_topic(viewer, **posted(request, TopicForm)).get_absolute_url())


@action("discussion")
def reply(request: HttpRequest, viewer: Viewer, topic_id: int) -> HttpResponse:
    return go_to(request, posting.reply(viewer, topic_id, **posted(request, BodyForm)).get_absolute_url())


@competition_page
def edit_page(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    post = posting.editable_post(viewer, post_id)
    form = TopicForm(initial={"title": post.title})
    return show(request, viewer, "community/post_form.html", post=post, form=form, limit=MAX_POST)


@action("discussion")
def edit(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    values = posted(request, TopicForm if "title" in request.POST else BodyForm)
    return go_to(request, posting.edit_post(viewer, post_id, **values).get_absolute_url())


@action("discussion")
def delete(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse | str:
    topic_id = discussion.post_for(viewer, post_id).topic_id
    posting.delete_post(viewer, post_id)
    if topic_id and discussion.readable(viewer).filter(pk=topic_id).exists():
        return go_to(request, reverse("topic", args=[viewer.competition.slug, topic_id]))
    return "Deleted."


@action("discussion")
def vote(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    post = posting.vote(viewer, post_id, up=request.POST.get("up") == "true")
    return JsonResponse({"votes": post.vote_count}) if wants_json(request) else redirect(post)


@action("discussion")
def hide(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    return go_to(request, moderation.hide_post(viewer, post_id, text(request.POST, "reason")).get_absolute_url())


@action("discussion")
def restore(request: HttpRequest, viewer: Viewer, post_id: int) -> HttpResponse:
    return go_to(request, moderation.restore_post(viewer, post_id).get_absolute_url())


@action("discussion")
def arrange(request: HttpRequest, viewer: Viewer, topic_id: int) -> HttpResponse:
    wishes = {name: request.POST[name] == "true" for name in ("pin", "lock") if name in request.POST}
    return go_to(request, moderation.arrange_topic(viewer, topic_id, **wishes).get_absolute_url())


urlpatterns = [
    path("", topic_list, name="discussion"),
    path("new/", page_or_action(new_topic_page, start_topic), name="new_topic"),
    path("<int:topic_id>/", topic_page, name="topic"),
    path("<int:topic_id>/reply/", reply, name="reply"),
    path("<int:topic_id>/arrange/", arrange, name="arrange_topic"),
    path("posts/<int:post_id>/", find_post, name="post"),
    path("posts/<int:post_id>/edit/", page_or_action(edit_page, edit), name="edit_post"),
    path("posts/<int:post_id>/delete/", delete, name="delete_post"),
    path("posts/<int:post_id>/vote/", vote, name="vote"),
    path("posts/<int:post_id>/hide/", hide, name="hide_post"),
    path("posts/<int:post_id>/restore/", restore, name="restore_post"),
]
