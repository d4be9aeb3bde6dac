from collections.abc import Callable
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponseBase

View = Callable[[HttpRequest], HttpResponseBase]


def count_queries(get_response: View) -> View:
    """Middleware that states a request's number of queries in a header."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        statements = []

        def note(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            statements.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(note):
            response = get_response(request)
        response["Queries"] = len(statements)
        return response

    return respond
