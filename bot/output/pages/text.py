"""Comment text as HTML, with its attention as a heat map. Whatever it holds stays text."""

import re
from collections.abc import Iterable
from math import ceil

from markupsafe import Markup, escape

from bot.deciding.reason import UNSAFE
from models.serving.scores import Span

_SHADES = 4
_CONTEXT = 160  # characters shown on each side of a fold


def visible(text: str) -> str:
    """Spell out terminal escapes and the marks that reorder text. Line breaks and tabs stay."""

    def spelt(match: re.Match[str]) -> str:
        return "".join(one if one in "\n\t" else f"<U+{ord(one):04X}>" for one in match[0])

    return UNSAFE.sub(spelt, text.replace("\r\n", "\n"))


def heat_map(body: str, spans: Iterable[Span]) -> Markup:
    spans = sorted(spans, key=lambda span: span.start)
    heats = [
        [span.weight * word.attention / (sum(w.attention for w in span.words) or 1)
         for word in span.words]
        for span in spans
    ]  # fmt: skip
    hottest = max((heat for some in heats for heat in some), default=0) or 1
    parts, done = [], 0
    for span, some in zip(spans, heats, strict=True):
        parts += [_folded(body[done : span.start]), "<mark>"]
        done = max(done, span.start)
        for word, heat in zip(span.words, some, strict=True):
            start, end = max(done, word.start), max(done, word.end)
            shade = max(1, ceil(_SHADES * heat / hottest))
            parts += [_html(body[done:start]), f'<span class="h{shade}">', _html(body[start:end])]
            parts.append("</span>")
            done = end
        parts.append("</mark>")
    return Markup("".join([*parts, _folded(body[done:])]))


def _html(text: str) -> str:
    return str(escape(visible(text)))


def _folded(text: str) -> str:
    """A long stretch with nothing marked must not push the marked words out of sight."""
    start, end = text.find(" ", _CONTEXT), text.rfind(" ", 0, -_CONTEXT)
    if start < 0 or end - start < _CONTEXT:
        return _html(text)
    words = len(text[start:end].split())
    return (
        f"{_html(text[:start])} <details><summary>{words:,} more words</summary>"
        f"{_html(text[start + 1 : end])}</details>{_html(text[end:])}"
    )
