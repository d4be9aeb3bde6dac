from django.db.models import QuerySet

from competitions.models import AuditEntry
from competitions.viewer import Viewer


def log(viewer: Viewer, action: str, text: str) -> None:
    AuditEntry.objects.create(competition=viewer.competition, actor_id=viewer.person.pk, action=action, text=text)


def audit_log(viewer: Viewer) -> QuerySet[AuditEntry]:
    viewer.require_staff()
    return viewer.competition.audit_entries.select_related("actor")
