from django.urls import path
from rest_framework import serializers

from community import discussion, moderation, posting
from community.search import matches
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Input, Moment, Reason, Search
from podium.api.paging import page_of


class TopicQuery(Search):
    order = serializers.ChoiceField(list(discussion.ORDERS), default="active")


class ReplyText(Input):
    body = serializers.CharField(trim_whitespace=False, help_text="Markdown.")


class TopicText(ReplyText):
    title = serializers.CharField()


class TopicArrangement(Input):
    pinned = serializers.BooleanField(source="pin")
    locked = serializers.BooleanField(source="lock")


class DiscussionPost(serializers.Serializer):
    id = serializers.IntegerField()
    topic = serializers.IntegerField(source="topic_id", allow_null=True, help_text="Null for a topic itself.")
    author = serializers.CharField(allow_null=True, help_text="Null once the account or the post is deleted.")
    author_role = serializers.CharField(allow_null=True)
    body = serializers.CharField(help_text="Markdown as it was typed. Sanitise the HTML that you make of it.")
    votes = serializers.IntegerField(source="vote_count")
    voted = serializers.BooleanField(help_text="Whether one of the votes is yours.")
    hidden_for = serializers.CharField(help_text="A moderator's reason; empty unless the post is hidden.")
    created_at = Moment()
    edited_at = Moment(allow_null=True)


class DiscussionTopic(DiscussionPost):
    title = serializers.CharField()
    pinned = serializers.BooleanField()
    locked = serializers.BooleanField()
    deleted = serializers.BooleanField()
    replies = serializers.IntegerField(source="reply_count")
    active_at = Moment()


class Topics(Endpoint):
    @operation(
        "List or search topics",
        query=TopicQuery,
        reply=page_of(DiscussionTopic),
        parameters=[JOIN_CODE],
        anonymous=True,
    )
    def get(self) -> object:
        found = matches(self.viewer, self.query["search"])
        return self.page(discussion.topics(self.viewer, self.query["order"], found))

    @operation("Start a topic", body=TopicText, reply=DiscussionTopic, status=201)
    def post(self) -> object:
        return posting.start_topic(self.viewer, **self.body)


class OneTopic(Endpoint):
    @operation("Read a topic", reply=DiscussionTopic, parameters=[JOIN_CODE], anonymous=True)
    def get(self, topic_id: int) -> object:
        return discussion.topic_for(self.viewer, topic_id)

    @operation("Pin or lock a topic", body=TopicArrangement, reply=DiscussionTopic)
    def patch(self, topic_id: int) -> object:
        return moderation.arrange_topic(self.viewer, topic_id, **self.body)


class Replies(Endpoint):
    @operation("List the replies to a topic", reply=page_of(DiscussionPost), parameters=[JOIN_CODE], anonymous=True)
    def get(self, topic_id: int) -> object:
        return self.page(discussion.replies(self.viewer, discussion.topic_for(self.viewer, topic_id)))

    @operation("Reply to a topic", body=ReplyText, reply=DiscussionPost, status=201)
    def post(self, topic_id: int) -> object:
        return posting.reply(self.viewer, topic_id, **self.body)


class OnePost(Endpoint):
    @operation("Edit your post", body=TopicText, reply=DiscussionPost)
    def patch(self, post_id: int) -> object:
        """A topic is a post too, under the same id."""
        return posting.edit_post(self.viewer, post_id, **self.body)

    @operation("Delete your post")
    def delete(self, post_id: int) -> None:
        """A topic that has replies keeps them and its title."""
        posting.delete_post(self.viewer, post_id)


class OwnVote(Endpoint):
    @operation("Vote for a post", reply=DiscussionPost)
    def put(self, post_id: int) -> object:
        return posting.vote(self.viewer, post_id, up=True)

    @operation("Take back your vote", reply=DiscussionPost)
    def delete(self, post_id: int) -> object:
        return posting.vote(self.viewer, post_id, up=False)


class Hide(Endpoint):
    @operation("Hide a post", body=Reason, reply=DiscussionPost)
    def post(self, post_id: int) -> object:
        return moderation.hide_post(self.viewer, post_id, **self.body)


class Restore(Endpoint):
    @operation("Restore a hidden post", reply=DiscussionPost)
    def post(self, post_id: int) -> object:
        return moderation.restore_post(self.viewer, post_id)


urlpatterns = [
    path("topics/", Topics.as_view()),
    path("topics/<int:topic_id>/", OneTopic.as_view()),
    path("topics/<int:topic_id>/replies/", Replies.as_view()),
    path("posts/<int:post_id>/", OnePost.as_view()),
    path("posts/<int:post_id>/vote/", OwnVote.as_view()),
    path("posts/<int:post_id>/hide/", Hide.as_view()),
    path("posts/<int:post_id>/restore/", Restore.as_view()),
]
