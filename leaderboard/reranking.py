from dataclasses import dataclass
from datetime import datetime

from competitions.models import Competition

RERANKING = ("disqualify", "reinstate", "overtaken")


@dataclass(frozen=True)
class PublicRuling:
    at: datetime
    text: str


def rulings_since_reveal(competition: Competition) -> list[PublicRuling]:
    """The part of the audit log that everyone reads: what has changed results that were already public."""
    if competition.revealed_at is None:
        return []
    entries = competition.audit_entries.filter(action__in=RERANKING, at__gte=competition.revealed_at)
    return [PublicRuling(*entry) for entry in entries.values_list("at", "text")]
