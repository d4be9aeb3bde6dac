"""The OpenAPI document that the site serves, as something to hold replies against."""

from functools import cache

import requests
import schemathesis
from django.test import Client
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@cache
def contract():
    return schemathesis.openapi.from_dict(Client().get("/api/v1/schema/").json())


def operations():
    return [found.ok() for found in contract().get_all_operations()]


def check_reply(reply):
    """Hold a reply of Django's test client against the operation that gave it."""
    method, path = reply.request["REQUEST_METHOD"], reply.request["PATH_INFO"]
    operation = contract().find_operation_by_path(method, path)
    assert operation, f"{method} {path} is not in the OpenAPI document."
    documented = operation.definition.raw["responses"]
    assert {str(reply.status_code), f"{reply.status_code // 100}XX"} & documented.keys()
    if reply.get("Content-Type") == "application/json":
        sent = requests.Request(method, f"http://testserver{path}").prepare()
        headers = {name: [value] for name, value in reply.items()}
        operation.validate_response(schemathesis.Response(reply.status_code, headers, reply.content, sent, 0, True))
