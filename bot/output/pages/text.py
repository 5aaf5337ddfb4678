"""Render comment text as HTML, with quotes set apart and attention shaded. All of it stays text."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from markupsafe import Markup, escape

from bot.deciding.reason import UNSAFE
from models.serving.scores import Span
from models.text.own_words import own_words, unescaped

_SHADES = 4
_CONTEXT = 160  # characters shown on each side of a fold
_ENTITY = re.compile(r"&#?\w{1,30};")
_LINE = re.compile(r"[^\r\n]+")
_ANGLE = r"\\?(?:>|&(?:amp;)*gt;)"
_OPENS_QUOTE = re.compile(rf"\s*(?:(?:[-*+]|\d+[.)])\s+)*{_ANGLE}")
_QUOTE_MARK = re.compile(rf"^[ \t]*{_ANGLE} ?", re.MULTILINE)


class _Block(NamedTuple):
    """A run of lines that are all the author's own, or all quoted."""

    start: int
    end: int
    quoted: bool


class _Shaded(NamedTuple):
    start: int
    end: int
    shade: int


def visible(text: str) -> str:
    """Spell out terminal escapes and the marks that reorder text. Line breaks and tabs stay."""

    def spelt(match: re.Match[str]) -> str:
        return "".join(one if one in "\n\t" else f"<U+{ord(one):04X}>" for one in match[0])

    return UNSAFE.sub(spelt, text.replace("\r\n", "\n"))


def as_read(text: str) -> str:
    """Give text as Reddit shows it, with `&gt;`, `&amp;` and their like turned into characters."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), unescaped(text))


def heat_map(body: str, spans: Iterable[Span]) -> Markup:
    """Render a comment. Long stretches with nothing shaded are folded away."""
    words = _shaded(spans)
    blocks = [
        (block, [word for word in words if word.start < block.end and word.end > block.start])
        for block in _blocks(body)
    ]
    parts = []
    for is_shaded, group in groupby(blocks, key=lambda pair: bool(pair[1])):
        run = list(group)
        rendered = [_block(body, block, shaded) for block, shaded in run]
        between = body[run[0][0].end : run[-1][0].start]
        if not is_shaded and len(between) > _CONTEXT:
            rendered[1:-1] = [_fold(between, "".join(rendered[1:-1]))]
        parts += rendered
    return Markup("".join(parts))


def _shaded(spans: Iterable[Span]) -> list[_Shaded]:
    """List the attended words in order, each with a shade for its share of the attention."""
    heats = sorted(
        (word.start, word.end, span.weight * word.attention / total)
        for span in spans
        for total in [sum(word.attention for word in span.words) or 1]
        for word in span.words
    )
    hottest = max((heat for *_, heat in heats), default=0) or 1
    return [
        _Shaded(start, end, max(1, ceil(_SHADES * (heat / hottest)))) for start, end, heat in heats
    ]


def _blocks(body: str) -> Iterator[_Block]:
    for quoted, group in groupby(_lines(body), key=lambda line: line.quoted):
        lines = list(group)
        yield _Block(lines[0].start, lines[-1].end, quoted)


def _lines(body: str) -> Iterator[_Block]:
    """List the lines that are not blank. A line is quoted only if the model leaves it unread."""
    lines = [line for line in _LINE.finditer(body) if not line[0].isspace()]
    read: set[int] = set()
    if any(_OPENS_QUOTE.match(line[0]) for line in lines):
        own = own_words(body)
        read = {at for at, one in zip(own.starts, own.text, strict=True) if not one.isspace()}
    quoted, done = False, 0
    for line in lines:
        runs_on = quoted and body.count("\n", done, line.start()) < 2
        quoted = bool(runs_on or _OPENS_QUOTE.match(line[0])) and read.isdisjoint(
            range(*line.span())
        )
        done = line.end()
        yield _Block(*line.span(), quoted)


def _block(body: str, block: _Block, words: Sequence[_Shaded]) -> str:
    if block.quoted and not words:
        quote = _folded(_QUOTE_MARK.sub("", body[block.start : block.end]))
        return f"<blockquote>{quote}</blockquote>"
    parts, done = [], block.start
    for word in words:
        start, end = max(done, word.start), max(done, min(word.end, block.end))
        parts += [_folded(body[done:start]), f'<mark class="h{word.shade}">']
        parts += [_html(body[start:end]), "</mark>"]
        done = end
    tag = "blockquote" if block.quoted else "div"
    return f"<{tag}>{''.join(parts)}{_folded(body[done : block.end])}</{tag}>"


def _html(text: str) -> str:
    return str(escape(visible(as_read(text))))


def _folded(text: str) -> str:
    """Fold the middle of a long text, which must not push the shaded words out of sight."""
    start, end = text.find(" ", _CONTEXT), text.rfind(" ", 0, -_CONTEXT)
    if start < 0 or end - start < _CONTEXT:
        return _html(text)
    middle = text[start + 1 : end]
    return f"{_html(text[:start])} {_fold(middle, _html(middle))}{_html(text[end:])}"


def _fold(text: str, rendered: str) -> str:
    """Hide rendered text behind its count of words, which is not itself part of the text."""
    label = f"{len(text.split()):,} more words"
    return f'<details><summary aria-label="{label}"></summary>{rendered}</details>'
