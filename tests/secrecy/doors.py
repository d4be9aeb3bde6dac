"""The site's routes as its URL configuration has them, and the table in doors.txt of who may use each."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

from django.urls import URLResolver, get_resolver

from podium.api.endpoint import Endpoint
from podium.api.kaggle import urls as kaggle

PEOPLE = ("visitor", "outsider", "rival", "competitor", "judge", "organizer", "admin")
# Submit-only tokens, and the role as which each may act.
TOKENS = {"competitor's token": "competitor", "organizer's token": "outsider"}
ROLES = (*PEOPLE, *TOKENS)
GROUPS = {
    **{role: {role} for role in PEOPLE},
    "everyone": set(PEOPLE),
    "users": set(PEOPLE) - {"visitor"},
    "teams": {"competitor", "rival"},
    "staff": {"judge", "organizer"},
    "nobody": set(),
}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
KAGGLE_CALLS_WITHOUT_COMPETITION = ("kaggle:IntrospectToken", "kaggle:Hello", "kaggle:ListCompetitions")


@dataclass(frozen=True)
class Route:
    name: str
    path: str  # with {parameters}
    endpoint: type[Endpoint] | None = None

    @property
    def is_page(self):
        return not self.path.startswith("/api/")

    @property
    def is_kaggle(self):
        return self.name.startswith("kaggle:")

    @property
    def in_competition(self):
        if self.is_kaggle:
            return self.name not in KAGGLE_CALLS_WITHOUT_COMPETITION
        return bool(re.search(r"\{slug|\{event|submissions/\{id", self.path)) and "/site/" not in self.path


@dataclass(frozen=True)
class Door:
    method: str
    route: Route
    given: str = ""
    takes_submit_token: bool = False
    audiences: dict[str, set[str]] = field(default_factory=lambda: {"": set()}, compare=False)

    def __str__(self):
        return f"{self.method} {self.route.name}{'?' * bool(self.given)}{self.given}"

    @property
    def values(self):
        return dict(parse_qsl(self.given))

    def admits(self, role, state, access):
        if role in TOKENS:
            if self.route.endpoint or self.route.is_kaggle:
                return self.takes_submit_token and self.admits(TOKENS[role], state, access)
            role = "visitor"
        public = access == "open" and state != "draft"
        insiders = GROUPS["staff"] | (set() if state == "draft" else GROUPS["teams"])
        if self.route.in_competition and not public and role not in insiders:
            return False
        case = next(case for case in (state, "public" if public else "", "") if case in self.audiences)
        return role in self.audiences[case]


@cache
def routes():
    found = list(_walk(get_resolver().url_patterns, "/"))
    by_name = {route.name: route for route in found}
    assert len(by_name) == len(found), "Two routes share a name."
    return by_name


def _walk(patterns, prefix):
    for pattern in patterns:
        path = prefix + str(pattern.pattern).strip("^$")
        if isinstance(pattern, URLResolver):
            yield from _walk(pattern.url_patterns, path)
        elif pattern.callback is kaggle.call:
            for service, methods in kaggle.METHODS.items():
                yield from (Route(f"kaggle:{method}", f"{prefix}{service}/{method}") for method in methods)
        else:
            path = PARAMETER.sub(lambda match: f"{{{match[1] or match[2]}}}", path)
            view = getattr(pattern.callback, "view_class", object)
            if issubclass(view, Endpoint):
                name = re.sub(r"^/competitions/\{slug\}", ".", path.removeprefix("/api/v1"))
                yield Route(name.replace("{", "<").replace("}", ">"), path, view)
            else:
                yield Route(pattern.name or pattern.callback.__name__, path)


def rows():
    """The table's entries, as method, route name, given values, mark for submit-only tokens, and audiences."""
    audiences = {}
    for line in Path(__file__).with_name("doors.txt").read_text().splitlines():
        if line.startswith("=="):
            cases = (case.rpartition(":") for case in line[2:].split("|"))
            audiences = {state.strip(): set().union(*(GROUPS[it] for it in who.split())) for state, _, who in cases}
        elif line and not line.startswith("#"):
            methods, *entries = line.split()
            for entry in entries:
                name, _, given = entry.lstrip("*").partition("?")
                yield from ((method, name, given, entry.startswith("*"), audiences) for method in methods.split(","))


@cache
def doors():
    return [Door(method, routes()[name], *rest) for method, name, *rest in rows() if name in routes()]
