from django.db.models import QuerySet

from accounts.refusals import invalid
from accounts.validation import check_text
from competitions.models import AuditEntry
from competitions.viewer import Viewer


def log(viewer: Viewer, action: str, text: str) -> None:
    AuditEntry.objects.create(competition=viewer.competition, actor_id=viewer.person.pk, action=action, text=text)


def required_reason(reason: str) -> str:
    check_text("reason", reason)
    if not 0 < len(reason.strip()) <= 500:
        raise invalid("reason", "Give a reason of up to 500 characters.")
    return reason.strip()


def audit_log(viewer: Viewer) -> QuerySet[AuditEntry]:
    viewer.require_staff()
    return viewer.competition.audit_entries.select_related("actor")
