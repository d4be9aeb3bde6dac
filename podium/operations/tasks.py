import time

from celery import shared_task
from django.core.cache import cache
from django.utils.crypto import salted_hmac

from competitions.reminders import remind_of_deadlines
from podium.operations import cleanup

PULSE = "scheduler-pulse"


@shared_task
def clean_up() -> None:
    cleanup.clean_up()


@shared_task
def remind() -> None:
    remind_of_deadlines()


@shared_task
def pulse() -> None:
    """Leave a sign that the scheduler runs."""
    cache.set(PULSE, time.time(), None)


def seconds_since_pulse() -> float | None:
    last = cache.get(PULSE)
    return last and time.time() - last


@shared_task
def echo(word: str) -> None:
    """Answer `podium doctor`, in a way that shows whether this host has the same secret key."""
    cache.set(f"echo:{word}", signed(word), 300)


def signed(word: str) -> str:
    return salted_hmac("podium.echo", word, algorithm="sha256").hexdigest()
