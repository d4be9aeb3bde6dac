"""Users' Markdown as HTML that is safe to put in a page."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_NESTING = 12
MAX_TABLE_CELLS = 10_000

_cleaner = nh3.Cleaner(
    allowed_classes={"span": {"math", "inline"}, "div": {"math", "block"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
)


def _image_as_link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A page loads nothing from another host, and no picture may make a reader's browser call one of our routes."""
    image = tokens[index]
    return format_html('<a href="{}">{}</a>', image.attrs["src"], image.content or "Image")


@cache
def _parser(tables: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": MAX_NESTING})
    # With the first two off, "$5 or $10" stays a sentence about money.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    parser.add_render_rule("image", _image_as_link)
    return parser if tables else parser.disable("table")


def _table_cells(text: str) -> int:
    """At most how many. Short rows are filled up to the header's width, so little text can make very many."""
    blocks = (block.splitlines() for block in re.split(r"\n[ \t]*\r?\n", text))
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks if lines)


@lru_cache(maxsize=512)
def to_html(text: str) -> SafeString:
    parser = _parser(tables=_table_cells(text) <= MAX_TABLE_CELLS)
    tokens = parser.parse(text)
    for token in tokens:
        if token.tag == "h1":  # The page has its own title.
            token.tag = "h2"
    return mark_safe(_cleaner.clean(parser.renderer.render(tokens, parser.options, {})))
