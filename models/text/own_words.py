"""What a comment's author wrote themselves: no quotes, code or link targets."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyromark

from models.text.surrogates import mended
from models.text.traced import Piece, Traced

_MARKDOWN = pyromark.Markdown(
    options=pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES
)
_NOT_OWN = {"BlockQuote", "CodeBlock"}
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}

# Dumps escape these three, sometimes twice, and the API does not. Both must read alike.
_ESCAPED = re.compile(r"&(?:amp;)*(?:amp|lt|gt);")
# A spoiler opens like a quote, but its words are the author's.
_SPOILER = re.compile(r">!.{1,2000}?!<")
# In "f**k this s**t" Markdown would take the asterisks for emphasis and drop them.
_MASK = re.compile(r"\*(?<=\w\*)\**(?=\w)")
_URL = re.compile(r"(?:https?://|www\.)\S+")


def own_words(body: str) -> Traced:
    """The author's words as plain text, one block a line, traced to `body`."""
    source = (
        Traced.of(mended(body))
        .sub(_ESCAPED, _character)
        .sub(_SPOILER, lambda spoiler: spoiler.replace(">!", "**").replace("!<", "**"))
        .sub(_MASK, lambda stars: "#" * len(stars))
    )
    return source.rebuilt(_prose(source.text)).sub(_URL, lambda _: " ")


def unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda entity: _character(entity[0]), text)


def _character(entity: str) -> str:
    return html.unescape("&" + entity[1:].split(";")[-2] + ";")


def _prose(markdown: str) -> Iterator[Piece]:
    at = _character_offsets(markdown)
    foreign = 0
    for event, where in _MARKDOWN.events_with_range(markdown):
        kind, value = _unpack(event)
        start, end = at[where["start"]], at[where["end"]]
        if kind in ("Start", "End"):
            tag, _ = _unpack(value)
            if tag in _NOT_OWN:
                foreign += 1 if kind == "Start" else -1
            elif tag not in _INLINE and not foreign:
                edge = start if kind == "Start" else end - 1
                yield edge, edge + 1, "\n"
        elif not foreign:
            # Reddit shows HTML tags as the text they are.
            yield start, end, value if kind in ("Text", "Html", "InlineHtml") else " "


def _unpack(tagged: str | Mapping[str, Any]) -> tuple[str, Any]:
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


def _character_offsets(text: str) -> Sequence[int]:
    """The parser counts UTF-8 bytes; this gives the character that each byte belongs to."""
    if text.isascii():
        return range(len(text) + 1)
    opens_character = np.frombuffer(f"{text} ".encode(), np.uint8) >> 6 != 0b10
    offsets: list[int] = (opens_character.cumsum() - 1).tolist()
    return offsets
