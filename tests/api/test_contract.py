"""Schemathesis against every operation that the OpenAPI document lists."""

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

from tests.api.calls import Api
from tests.api.contract import CHECKS, contract, operations
from tests.api.scene import set_scene

pytestmark = pytest.mark.django_db


@pytest.fixture
def application():
    """The site as a server calls it, but staying inside the test's transaction."""
    contract()  # Fetched first, because Django's test client connects these signals again.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_document_is_valid_and_guesses_nothing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    assert "submit_predictions" in (tmp_path / "schema.yml").read_text()


@pytest.mark.parametrize("examples", [2, pytest.param(12, marks=pytest.mark.slow)])
def test_generated_requests_get_no_5xx_and_no_reply_outside_the_document(application, examples):
    scene = set_scene()
    tokens = [Api(scene.host).token, Api(scene.competitor).token]
    succeeded = set()

    def send(case):
        for token in tokens:
            with transaction.atomic():
                reply = case.call(app=application, headers={"Authorization": f"Bearer {token}"}, buffered=True)
                transaction.set_rollback(True)
            case.validate_response(reply, checks=CHECKS)
            if reply.status_code < 300:
                succeeded.add(case.operation.label)

    seeded = settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for operation in operations():
        operation.app = application
        real_path = scene.path_values(operation)
        strategies = [operation.as_strategy(path_parameters=real_path)]
        if operation.body or operation.query:
            strategies.append(operation.as_strategy(GenerationMode.NEGATIVE, path_parameters=real_path))
        if real_path and examples > 2:
            strategies.append(operation.as_strategy())
        for strategy in strategies:
            seeded(given(case=strategy)(lambda case: send(case)))()

    # Requests that all stopped at a 401 or a 404 would prove nothing.
    assert len(succeeded) > len(operations()) / 2
