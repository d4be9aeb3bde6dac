"""Tags and filters that every template has."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.forms import BoundField
from django.template.base import Parser, TextNode, Token
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import unescape_string_literal

from podium.web.markdown import to_html

register = template.Library()
register.filter("markdown", to_html)
register.filter("thousands", intcomma)

LONGEST_PLAIN_SCORE = 1e12
CONTROL_CLASSES = {
    "checkbox": "form-check-input",
    "checkboxselectmultiple": "form-check-input",
    "radioselect": "form-check-input",
    "select": "form-select",
}


@register.filter
def score(value: float | None, decimals: int) -> str:
    if value is None:
        return "–"
    return f"{value:.{decimals}{'f' if abs(value) < LONGEST_PLAIN_SCORE else 'e'}}"


@register.filter
def moment(value: datetime | None, style: str = "full") -> str:
    """A time that the browser rewrites in its reader's zone: `full`, `short`, or a running `relative` or `clock`."""
    if not value:
        return ""
    utc = value.astimezone(UTC)
    return format_html(
        '<time datetime="{}" data-style="{}">{}</time>',
        utc.isoformat(timespec="seconds"),
        style,
        f"{utc:%-d %b %Y, %H:%M} UTC",
    )


@register.filter
def control(field: BoundField) -> str:
    """A form's widget, in Bootstrap's classes."""
    classes = CONTROL_CLASSES.get(field.widget_type, "form-control") + (" is-invalid" if field.errors else "")
    widget = field.as_widget(attrs={"class": classes})
    return widget + field.as_hidden(only_initial=True) if field.field.show_hidden_initial else widget


@register.tag("static")
def static_address(parser: Parser, token: Token) -> TextNode:
    """Worked out once, when the template is compiled."""
    return TextNode(static(unescape_string_literal(token.split_contents()[1])))


@register.simple_tag
@lru_cache(maxsize=4096)
def address(name: str, *args: Any) -> str:
    """Like `url`, but remembered: every page's frame has some twenty."""
    return reverse(name, args=args)


@register.simple_tag(takes_context=True)
def here(context: template.Context, name: str, *args: Any) -> str:
    """The address of a page of the competition at hand."""
    return address(name, context["competition"].slug, *args)


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, label: str, exact: bool = False) -> str:
    """A link to a page of the competition, marked when the reader is on it or, unless `exact`, below it."""
    target, path = here(context, name), context["request"].path
    current = path == target or (not exact and path.startswith(target))
    return _tab_link(target, label, current)


@lru_cache(maxsize=4096)
def _tab_link(target: str, label: str, current: bool) -> str:
    return format_html('<a href="{}" aria-current="{}">{}</a>', target, "page" if current else "false", label)


@register.simple_tag
def poll(seconds: int, version: str) -> str:
    """The attributes of a fragment that replaces itself whenever the server has another version of it."""
    headers = json.dumps({"If-None-Match": f'"{version}"'})
    return format_html('hx-trigger="every {}s" hx-swap="outerHTML" hx-headers="{}" hx-disinherit="*"', seconds, headers)


@register.filter
def at(mapping: Mapping[Any, Any] | None, key: Any) -> Any:
    return mapping.get(key) if mapping else None
