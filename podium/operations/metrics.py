"""Figures for Prometheus. They are read from the database and the broker, so every web host gives the same ones."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

import numpy as np
from django.db.models import Count, Min
from django.utils import timezone

from competitions.storage import room_left
from notifications.dispatch import QUEUES, queue_length
from podium.operations.tasks import seconds_since_pulse
from submissions.models import Rescore, Result, Status, Submission

RECENT = timedelta(minutes=15)
MOST_RECENT = 5000
QUANTILES = (0.5, 0.95, 1)


def exposition() -> str:
    return "".join(_gauges())


def _gauges() -> Iterator[str]:
    now = timezone.now()
    waiting = Submission.objects.exclude(due_at=None).aggregate(count=Count("pk"), oldest=Min("received_at"))
    yield _gauge("queue_length", "Submissions that are waiting or being scored.", waiting["count"])
    oldest_wait = (now - (waiting["oldest"] or now)).total_seconds()
    yield _gauge("oldest_wait_seconds", "Time since the oldest of those arrived.", oldest_wait)

    latest = Submission.objects.order_by("-pk").values_list("received_at", "first_scored_at")[:MOST_RECENT]
    times = [(scored - received).total_seconds() for received, scored in latest if scored and scored > now - RECENT]
    quantiles = {f'quantile="{quantile}"': np.quantile(times, quantile) for quantile in QUANTILES} if times else {}
    yield _gauge("scoring_seconds", "From upload to score, over the last 15 minutes.", quantiles)

    counts = dict(Submission.objects.order_by().values_list("status").annotate(Count("pk")))
    by_status = {f'status="{status}"': counts.get(status, 0) for status in Status.values}
    yield _gauge("submissions", "All submissions.", by_status)
    faults = Submission.objects.filter(result__in=Result.objects.exclude(fault=""), waived=False).count()
    yield _gauge("faulted_submissions", "Submissions that lack a score through the site's fault.", faults)
    yield _gauge("rescores", "Competitions that are being rescored.", Rescore.objects.count())

    lengths = {f'queue="{queue}"': length for queue in QUEUES if (length := queue_length(queue)) is not None}
    yield _gauge("broker_up", "Whether the broker answers.", len(lengths) == len(QUEUES))
    yield _gauge("broker_messages", "Messages waiting at the broker.", lengths)
    silence = seconds_since_pulse()
    yield _gauge("scheduler_up", "Whether the scheduler ran in the last minute.", silence is not None and silence < 60)
    yield _gauge("upload_room_bytes", "Disk space left for uploads on this host.", room_left())


def _gauge(name: str, meaning: str, values: float | Mapping[str, float]) -> str:
    samples = {f"{{{labels}}}": it for labels, it in values.items()} if isinstance(values, Mapping) else {"": values}
    lines = [f"podium_{name}{labels} {float(value)}\n" for labels, value in samples.items()]
    return f"# HELP podium_{name} {meaning}\n# TYPE podium_{name} gauge\n{''.join(lines)}"
