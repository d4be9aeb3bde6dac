"""Users' text on its way into a notebook, where it must stay text."""

import re
from pprint import pformat


def literal(value: object) -> str:
    """Python for a value made of text, numbers, lists and dictionaries."""
    return pformat(value, width=100, compact=True, sort_dicts=False).replace("\n", "\n   ")


def prose(text: str) -> str:
    """Character references, since notebook viewers disagree about backslashes."""
    escaped = re.sub(r"[^\w ,]|_", lambda found: f"&#{ord(found[0])};", " ".join(text.split()))
    # MathJax looks for its delimiters after the references are resolved, but never across elements.
    return re.sub("&#(36|92);", r"<span>\g<0></span>", escaped)


def code_span(name: str) -> str:
    return f"`{name}`" if re.fullmatch(r"[\w .-]+", name) else f"<code>{prose(name)}</code>"
