"""What holds for all that people write here: who may, and how it is tidied."""

from accounts.refusals import Refusal, invalid
from accounts.throttle import Throttle
from accounts.users import signed_in
from competitions.viewer import Viewer


def takes_part(viewer: Viewer) -> bool:
    return viewer.is_staff or viewer.team_id is not None


def require_taking_part(viewer: Viewer) -> None:
    signed_in(viewer.person)
    if not viewer.is_staff:
        viewer.team()


def spend(viewer: Viewer, *throttles: Throttle) -> None:
    for throttle in throttles:
        throttle.check(viewer.user.pk)
    for throttle in throttles:
        throttle.record(viewer.user.pk)


def one_line(text: str) -> str:
    return " ".join(text.split())


def markdown_source(text: str) -> str:
    """Browsers count a line break as one character and send two. Indentation stays, since it makes a code block."""
    return text.replace("\r\n", "\n").rstrip().lstrip("\n")


def reason_given(reason: str) -> str:
    if not 0 < len(one_line(reason)) <= 500:
        raise invalid("reason", "Give a reason of up to 500 characters.")
    return one_line(reason)


def too_many(what: str, limit: int) -> Refusal:
    return Refusal("too_many", f"A competition has up to {limit:,} {what}.")
