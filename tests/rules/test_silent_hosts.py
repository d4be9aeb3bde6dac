"""How long PostgreSQL waits for a lock's silent holder. tests/operations/faults has one that really freezes."""

import pytest
from django.db import connection

from competitions import lifecycle, locking
from tests.builders import join, submit

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.postgresql]


def test_uploads_and_scores_give_up_their_lock_soon_and_other_work_in_the_end(host, monkeypatch):
    ann, limit_silence, limits = join(host), locking._limit_silence, []

    def limit_in_force():
        with connection.cursor() as cursor:
            cursor.execute("SHOW idle_in_transaction_session_timeout")
            return cursor.fetchone()[0]

    def note(seconds):
        limit_silence(seconds)
        limits.append(limit_in_force())

    monkeypatch.setattr(locking, "_limit_silence", note)
    submit(ann)
    lifecycle.close(host)
    assert limits == ["10s", "10s", "5min"]
    assert limit_in_force() == "0"
