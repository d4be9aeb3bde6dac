"""Who is behind a request, and how far their token reaches. The Kaggle adapter starts here too."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from accounts.models import Token, User
from accounts.refusals import not_found
from accounts.throttle import Throttle
from accounts.users import Person
from competitions.models import Competition
from competitions.viewer import Viewer, view, visible_competitions
from podium.api.authentication import token_required
from submissions.models import Submission
from submissions.visibility import view_submission

# Reads are not counted, because counting would make every poll of a board write to the database.
WRITES = Throttle("api-writes", 1200, 60, "Your account has sent too many changes.")


@dataclass(frozen=True)
class Caller:
    token: Token | None

    @property
    def person(self) -> Person:
        return self.token.user if self.token else AnonymousUser()

    @property
    def user(self) -> User:
        if self.token is None:
            raise token_required()
        return self.token.user

    @property
    def submits_only(self) -> bool:
        """Such a token may lie in a shared notebook, so it carries none of its owner's staff roles."""
        return self.token is not None and self.token.scope != Token.Scope.FULL

    def view(self, slug: str, codes: Collection[str] = ()) -> Viewer:
        viewer = view(self.person, slug, codes)
        if self.submits_only and viewer.is_staff:
            return replace(view(AnonymousUser(), slug, codes), person=self.person)
        return viewer

    def view_submission(self, submission_id: int) -> tuple[Viewer, Submission]:
        viewer, submission = view_submission(self.user, submission_id)
        if self.submits_only and viewer.is_staff:
            raise not_found()
        return viewer, submission

    def competitions(self, codes: Collection[str] = ()) -> QuerySet[Competition]:
        visible = visible_competitions(self.person, codes)
        if self.submits_only:
            return visible.filter(~Q(roles__user=self.user) | Q(pk__in=visible_competitions(AnonymousUser(), codes)))
        return visible

    def count_write(self) -> None:
        WRITES.check(self.user.pk)
        WRITES.record(self.user.pk)
