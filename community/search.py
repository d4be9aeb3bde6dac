"""Finding words in the discussion, in any script and letter case."""

import unicodedata
from collections import defaultdict

from django.db.models import Value
from django.db.models.functions import Coalesce, StrIndex

from community.discussion import readable
from community.writing import one_line
from competitions.viewer import Viewer

MAX_WORDS = 10
EXCERPT = 200


def matches(viewer: Viewer, search: str) -> dict[int, int] | None:
    """The topics in which every word occurs somewhere, each with its post that holds the most. None for no words."""
    if not (words := _words(search)):
        return None
    positions = (StrIndex("search_text", Value(word)) for word in words)
    seen: dict[int, set[str]] = defaultdict(set)
    best: dict[int, tuple[int, int]] = {}
    # One pass over the text serves all the words.
    for topic_id, post_id, *at in readable(viewer).values_list(Coalesce("topic", "pk"), "pk", *positions):
        if any(at):
            held = {word for word, position in zip(words, at, strict=True) if position}
            seen[topic_id] |= held
            best[topic_id] = min(best.get(topic_id, (0, 0)), (-len(held), post_id))
    return {topic_id: best[topic_id][1] for topic_id, held in seen.items() if len(held) == len(words)}


def excerpts(viewer: Viewer, post_ids: list[int], search: str) -> dict[int, str]:
    """For each post, the stretch of its text around the first word found."""
    bodies = readable(viewer).filter(pk__in=post_ids).values_list("pk", "body")
    return {post_id: _excerpt(one_line(body), _words(search)) for post_id, body in bodies}


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(search: str) -> list[str]:
    return list(dict.fromkeys(folded(search).split()))[:MAX_WORDS]


def _excerpt(body: str, words: list[str]) -> str:
    first = min((at for at in map(folded(body).find, words) if at >= 0), default=0)
    start = max(0, first - EXCERPT // 4)
    return ("…" if start else "") + body[start : start + EXCERPT] + ("…" if start + EXCERPT < len(body) else "")
