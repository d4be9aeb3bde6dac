import secrets
import uuid
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Picture, User

MAX_MARKDOWN = 100_000
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is mistaken for another on a projector
COUNT = [MinValueValidator(1), MaxValueValidator(1_000_000)]
LOWER_CASE_SLUG = RegexValidator(r"\A[a-z0-9][a-z0-9_-]*\Z", "Use lower-case letters, digits and hyphens.")


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(10))


def new_seed() -> int:
    return secrets.randbits(63)


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})]


class State(models.TextChoices):
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    OPEN = "open"
    CLOSED = "closed"
    REVEALED = "revealed"


class Access(models.TextChoices):
    CODE = "code", "People with the join code or link"
    OPEN = "open", "Anyone with an account"
    APPROVAL = "approval", "People whom an organizer approves"
    ROSTER = "roster", "People on a roster of user names"
    DOMAIN = "domain", "People with a verified e-mail address at listed domains"


class Event(models.Model):
    """Several competitions under one page, as tracks."""

    slug = models.SlugField("address", max_length=60, unique=True, validators=[LOWER_CASE_SLUG])
    title = models.CharField(max_length=120)
    description = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_MARKDOWN)])
    one_track_per_person = models.BooleanField(default=False)
    join_code = models.CharField(max_length=20, default=new_code, unique=True)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="events")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("event", args=[self.slug])


class Competition(models.Model):
    slug = models.SlugField("address", max_length=60, unique=True, validators=[LOWER_CASE_SLUG])
    title = models.CharField(max_length=120)
    tagline = models.CharField(max_length=200, blank=True)
    overview = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_MARKDOWN)])
    rules = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_MARKDOWN)])
    event = models.ForeignKey(Event, models.SET_NULL, null=True, blank=True, related_name="tracks")
    banner = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    time_zone = models.CharField(max_length=64, default="UTC", choices=time_zone_choices)
    starts_at = models.DateTimeField("opens")
    ends_at = models.DateTimeField("closes")
    entry_deadline = models.DateTimeField(null=True, blank=True)
    merger_deadline = models.DateTimeField(null=True, blank=True)
    reveal_at = models.DateTimeField("scheduled reveal", null=True, blank=True)
    launched_at = models.DateTimeField(null=True, blank=True)
    revealed_at = models.DateTimeField(null=True, blank=True)
    # The deadline of which competitors were last reminded.
    reminded_of = models.DateTimeField(null=True, blank=True)
    paused = models.BooleanField("uploads are paused", default=False)

    access = models.CharField("who may join", max_length=10, choices=Access, default=Access.CODE)
    join_code = models.CharField(max_length=20, default=new_code, unique=True)
    max_team_size = models.PositiveIntegerField("largest team", default=5, validators=COUNT)
    daily_limit = models.PositiveIntegerField("submissions a day", default=5, validators=COUNT)
    hourly_limit = models.PositiveIntegerField("submissions an hour", null=True, blank=True, validators=COUNT)
    total_limit = models.PositiveIntegerField("submissions in all", null=True, blank=True, validators=COUNT)
    late_daily_limit = models.PositiveIntegerField("late submissions a day", default=5, validators=COUNT[1:])
    final_picks = models.PositiveIntegerField(default=2, validators=[MinValueValidator(1), MaxValueValidator(100)])

    # The metric in force. It changes together with `solution`.
    metric = models.CharField(max_length=60)
    metric_params = models.JSONField(default=dict, blank=True)
    higher_is_better = models.BooleanField(default=False)
    decimals = models.PositiveIntegerField("decimals shown", default=5, validators=[MaxValueValidator(10)])
    guarded = models.BooleanField("guard the public board", default=False)
    guard_step = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0), MaxValueValidator(1e300)])
    solution = models.ForeignKey("SolutionVersion", models.SET_NULL, null=True, blank=True, related_name="+")
    seed = models.BigIntegerField(default=new_seed)
    # Competitions that share a solution, as tracks or clones, share this too.
    family = models.UUIDField(default=uuid.uuid4, db_index=True)
    # Names the folder of its files and its caches; unlike an id, it is never used again.
    uid = models.UUIDField(default=uuid.uuid4, unique=True)

    # One counter a board, so that a change to private results alone moves no public ETag.
    public_version = models.BigIntegerField(default=0)
    private_version = models.BigIntegerField(default=0)
    # Counts the changes to results other than a team's new score or pick: rulings, merges, benchmarks, rescores.
    upheavals = models.BigIntegerField(default=0)
    announcements_version = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def state(self) -> State:
        return self.state_at(timezone.now())

    def state_at(self, moment: datetime) -> State:
        if self.launched_at is None:
            return State.DRAFT
        if self.revealed_at is not None:
            return State.REVEALED
        if moment >= self.ends_at:
            return State.CLOSED
        return State.SCHEDULED if moment < self.starts_at else State.OPEN

    @property
    def has_started(self) -> bool:
        return self.state not in (State.DRAFT, State.SCHEDULED)

    @property
    def has_ended(self) -> bool:
        return self.state in (State.CLOSED, State.REVEALED)

    def sort_key(self, score: float) -> float:
        """Smaller is better, whichever way the metric points."""
        return -score if self.higher_is_better else score

    def write(self, **values: object) -> None:
        """Store these fields alone; a whole save() from a stale copy would wind the board versions back."""
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=list(values))
