"""Write the one line that moderators read in their queue."""

import re
from itertools import accumulate

from bot.config import ALWAYS_REPORT, KINDS, Rules
from bot.report import MOST_REPEATS, REPEAT_DAYS
from models.serving.scores import Span
from models.text.own_words import unescaped
from models.typology import TRIGGER_TYPES

LIMIT = 100
# Line breaks, terminal escapes and marks that reorder text.
UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+"
)
_DANGLING = {
    "a", "an", "the", "and", "or", "but", "of", "to", "for", "in", "on", "with", "your", "my",
}  # fmt: skip
_DEFAULTS = Rules()


def attack_reason(span: Span, rules: Rules = _DEFAULTS, earlier: int = 0) -> str:
    """Word a report on an author who has had this many `earlier` ones lately."""
    kind = span.types[0] if span.types else ALWAYS_REPORT
    named = "" if "{kind}" in rules.report_wording else KINDS[kind]
    repeat = f", {_ordinal(earlier + 1)} in {REPEAT_DAYS} days" if earlier else ""
    return _line(span, rules.remark(kind), named, repeat)


def warning_reason(span: Span, rules: Rules = _DEFAULTS) -> str:
    return _line(span, rules.warning_wording, TRIGGER_TYPES[span.types[0]])


def attack_quote(span: Span) -> tuple[int, int]:
    """Find where in the body the words of `attack_reason` stand."""
    return _best_words(span, _room(_DEFAULTS.report_wording))


def _ordinal(count: int) -> str:
    if count > MOST_REPEATS:
        return f"{count}+"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(count if count < 20 else count % 10, "th")
    return f"{count}{ending}"


def _line(span: Span, remark: str, kind: str, repeat: str = "") -> str:
    """Quote the words and add the remark. Their kind is named only if there is room."""
    room = _room(remark + repeat)
    quote = _text(span, *_best_words(span, room))
    if _length(quote) > room:  # a single word
        quote = quote.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", "ignore") + "…"
    line = f'"{quote}" - {remark}'
    with_kind = f"{line} ({kind}){repeat}"
    return with_kind if kind and _length(with_kind) <= LIMIT else line + repeat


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
