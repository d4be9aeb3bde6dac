from competitions.models.competition import Access, Competition, Event, State
from competitions.models.material import Archive, CustomMetric, DataFile, SolutionVersion
from competitions.models.people import Admission, AuditEntry, Invitation, Membership, Role, RosterEntry, Team

__all__ = [
    "Access",
    "Admission",
    "Archive",
    "AuditEntry",
    "Competition",
    "CustomMetric",
    "DataFile",
    "Event",
    "Invitation",
    "Membership",
    "Role",
    "RosterEntry",
    "SolutionVersion",
    "State",
    "Team",
]
