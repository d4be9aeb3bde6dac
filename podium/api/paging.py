"""Lists, a page at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from accounts.refusals import Refusal, invalid
from podium.addresses import absolute_url

PAGE_SIZE = 50
LARGEST_PAGE = 1000
PARAMETERS = [
    OpenApiParameter("page", {"type": "integer", "minimum": 1, "default": 1}),
    OpenApiParameter("page_size", {"type": "integer", "minimum": 1, "default": PAGE_SIZE}),
]


@dataclass(frozen=True)
class Page:
    request: Request
    number: int
    size: int

    @classmethod
    def asked_by(cls, request: Request, largest: int = LARGEST_PAGE) -> "Page":
        return cls(request, _number(request, "page", 1), min(_number(request, "page_size", PAGE_SIZE), largest))

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def stop(self) -> int:
        return self.start + self.size

    def envelope(self, count: int) -> dict[str, Any]:
        if self.start and self.start >= count:
            raise Refusal("not_found", f"The list has {count:,} entries, so there is no such page.", 404)
        return {
            "count": count,
            "next": self._link(self.number + 1) if self.stop < count else None,
            "previous": self._link(self.number - 1) if self.start else None,
        }

    def of(self, items: Any, show: Callable[[Any], Iterable[Any]] = list) -> dict[str, Any]:
        """This page of a query or a sequence. `show` turns the page's records into what the reply reads."""
        count = items.count() if isinstance(items, QuerySet) else len(items)
        return {**self.envelope(count), "results": show(items[self.start : self.stop])}

    def _link(self, number: int) -> str:
        return replace_query_param(absolute_url(self.request, self.request.get_full_path()), "page", number)


class Paged(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)


@cache
def page_of(item: type[serializers.Serializer]) -> type[Paged]:
    return type(f"{item.__name__}Page", (Paged,), {"results": item(many=True)})


def _number(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name) or str(default)
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise invalid(name, "Give a whole number between 1 and 999,999,999.")
    return int(text)
