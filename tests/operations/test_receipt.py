"""The time of receipt is the sender's, however busy the site is."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from competitions import lifecycle
from podium.operations.lending import ConnectionLender
from podium.receipt import RECEIVED_AT
from submissions.models import Submission
from tests.builders import join, make_competition, predictions, upload
from tests.operations.test_requests import bearer

PAUSE = 0.5


class SlowSender(io.BytesIO):
    def read(self, size):
        time.sleep(PAUSE)
        return super().read(size)


@pytest.mark.parametrize(("sender", "own_delay"), [(io.BytesIO, 0), (SlowSender, PAUSE)])
def test_waiting_for_a_connection_is_not_held_against_an_upload(sender, own_delay):
    busy = threading.Event()

    def site(environ, start_response):
        if "wsgi.input" not in environ:
            busy.set()
            time.sleep(4 * PAUSE)
            return None
        environ["wsgi.input"].read(4)
        return environ[RECEIVED_AT]

    lender = ConnectionLender(site, 1)
    with ThreadPoolExecutor() as pool:
        pool.submit(lender, {}, None)
        busy.wait()
        sent_at = timezone.now()
        received_at = pool.submit(lender, {"CONTENT_LENGTH": "4", "wsgi.input": sender(b"file")}, None).result()
    assert own_delay <= (received_at - sent_at).total_seconds() < 3 * PAUSE < (timezone.now() - sent_at).total_seconds()


@pytest.mark.django_db
def test_pages_and_the_api_go_by_that_time():
    host = make_competition()
    ann, slug, client = join(host), host.competition.slug, Client()
    client.force_login(ann.user)
    lifecycle.close(host)
    in_time = host.competition.ends_at - timedelta(seconds=1)
    for path in reverse("submit", args=[slug]), f"/api/v1/competitions/{slug}/submissions/":
        client.post(path, {"file": upload(predictions(1, 1))}, headers=bearer(ann.user), **{RECEIVED_AT: in_time})
    assert list(Submission.objects.values_list("kind", "received_at")) == [("entry", in_time)] * 2
