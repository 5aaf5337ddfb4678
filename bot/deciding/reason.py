"""Write the one line that moderators read in their queue."""

import re
from itertools import accumulate

from models.serving.scores import Span
from models.text.own_words import unescaped
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

LIMIT = 100
# Line breaks, terminal escapes and marks that reorder text.
UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+"
)
_DANGLING = {
    "a", "an", "the", "and", "or", "but", "of", "to", "for", "in", "on", "with", "your", "my",
}  # fmt: skip
_ATTACK = "possible personal attack"
# It accuses no one: the comment it lands on may be by the person about to be attacked.
_WARNING = "exchange heating up, no one accused"


def attack_reason(span: Span) -> str:
    return _line(span, _ATTACK, ATTACK_TYPES[span.types[0]])


def warning_reason(span: Span) -> str:
    return _line(span, _WARNING, TRIGGER_TYPES[span.types[0]])


def attack_quote(span: Span) -> tuple[int, int]:
    """Find where in the body the words of `attack_reason` stand."""
    return _best_words(span, _room(_ATTACK))


def _line(span: Span, remark: str, kind: str) -> str:
    """Quote the words and add the remark. Their kind is named only if there is room."""
    room = _room(remark)
    quote = _text(span, *_best_words(span, room))
    if _length(quote) > room:  # a single word
        quote = quote.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", "ignore") + "…"
    line = f'"{quote}" - {remark}'
    with_kind = f"{line} ({kind})"
    return with_kind if kind and _length(with_kind) <= LIMIT else line


def _best_words(span: Span, room: int) -> tuple[int, int]:
    """Find the run of whole words that holds the most attention and fits, or else one word."""
    words = span.words
    attention = [0.0, *accumulate(word.attention for word in words)]

    def worth(first: int, last: int) -> float:
        """Weigh a run. It reads better if it keeps the opening and leaves no word dangling."""
        dangling = last + 1 < len(words) and _text(span, *words[last][:2]).lower() in _DANGLING
        held = attention[last + 1] - attention[first]
        return held * (1.25 if first == 0 else 1) * (0.5 if dangling else 1)

    runs = [
        (worth(first, last), last - first, words[first].start, words[last].end)
        for first in range(len(words))
        for last in range(first, len(words))
        if first == last or _length(_text(span, words[first].start, words[last].end)) <= room
    ]
    return max(runs)[2:]


def _text(span: Span, start: int, end: int) -> str:
    return UNSAFE.sub(" ", unescaped(span.text[start - span.start : end - span.start]))


def _room(remark: str) -> int:
    return LIMIT - _length(f'"" - {remark}')


def _length(text: str) -> int:
    """Count characters as Reddit may, to which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
