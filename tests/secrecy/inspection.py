"""What is wrong with a reply as a browser or a spreadsheet would take it."""

import csv
import re
from html.parser import HTMLParser

STRICT_POLICY = {
    "default-src": {"'none'"},
    "script-src": {"'self'"},
    "style-src": {"'self'"},
    "font-src": {"'self'"},
    "img-src": {"'self'", "data:"},
    "connect-src": {"'self'"},
    "form-action": {"'self'"},
    "base-uri": {"'none'"},
    "frame-ancestors": {"'none'"},
}
SHOWN_IN_PLACE = ("text/html", "application/json", "text/plain; version=")
ATTACHMENT = re.compile(r"""attachment; filename(="([^"\\\r\n]|\\["\\])*"|\*=utf-8''[\w%.~-]+)""", re.ASCII)
LOCAL = re.compile(r"/(?![/\\])|data:image/|data:,$|[?#]|$")


class Markup(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.faults = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        values = {name: value or "" for name, value in attributes}
        inline_script = tag == "script" and "src" not in values and values.get("type") != "application/json"
        if tag in ("x-evil", "style", "iframe", "object", "embed", "base") or inline_script:
            self.faults.append(f"a <{tag}> element")
        for name, value in values.items():
            if name.startswith(("on", "hx-on", "<")) or name == "style":
                self.faults.append(f"the attribute {name} on <{tag}>")
            elif (tag, name) == ("a", "href"):
                if re.match(r"\s*(javascript|data|vbscript):", value, re.IGNORECASE):
                    self.faults.append(f"a link to {value}")
            elif name in ("src", "href", "action", "hx-get", "hx-post") and not LOCAL.match(value):
                self.faults.append(f"<{tag}> loads {value}")


def formulas(table):
    """Cells that a spreadsheet would run."""
    cells = (cell for row in csv.reader(table.splitlines(keepends=True)) for cell in row)
    return [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@")) and not re.fullmatch(r"-[\d.e-]+", cell)]


def hazards(reply):
    headers, kind = reply.headers, reply.headers.get("Content-Type", "")
    directives = (part.split() for part in headers.get("Content-Security-Policy", "").split(";") if part)
    if {name: set(sources) for name, *sources in directives} != STRICT_POLICY:
        yield "no strict content security policy"
    if headers.get("X-Content-Type-Options") != "nosniff":
        yield "its type may be guessed"
    if headers.get("Referrer-Policy") != "same-origin":
        yield "its address, which may hold a code, is passed on to other sites"
    if "X-Evil" in headers or any(re.search(r"[\r\n]", value) for value in headers.values()):
        yield "a line break in a header"
    if "Content-Disposition" in headers:
        if not ATTACHMENT.fullmatch(headers["Content-Disposition"]) or re.search("html|xml", kind):
            yield f"sent as {kind} and {headers['Content-Disposition']}"
        if "private" not in headers.get("Cache-Control", ""):
            yield "a shared cache may keep the file"
    elif reply.body and not kind.startswith(SHOWN_IN_PLACE):
        yield f"{kind} is not an attachment"
    if reply.is_html:
        yield from Markup(reply.body.decode()).faults
    elif kind == "application/json" and reply.door.route.name == "preview_markdown":
        yield from Markup(reply.body.decode("unicode_escape")).faults
    elif kind.startswith(("text/csv", "application/zip")):
        table = reply.content.removeprefix(reply.body) or reply.body
        yield from (f"the formula {cell}" for cell in formulas(table.decode("utf-8-sig")))
