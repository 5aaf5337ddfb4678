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
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}

# Dumps escape these three, sometimes twice, and the API does not. Both must read alike.
_ESCAPED = re.compile(r"&(?:amp;)*(?:amp|lt|gt);")
# A spoiler opens like a quote, but its words are the author's.
_SPOILER = re.compile(r">!.{1,2000}?!<")
# In "f**k this s**t" Markdown would take the asterisks for emphasis and drop them.
_MASK = re.compile(r"\*(?<=\w\*)\**(?=\w)")
_URL = re.compile(r"(?:https?://|www\.(?<!\wwww\.)(?=\w))\S+", re.IGNORECASE)
_APOSTROPHE = re.compile(r"`(?<=\w`)(?=\w)")
# Reddit's editor escapes the mark when someone types a quote by hand.
_TYPED_QUOTE = re.compile(r"(?m)^ {0,3}\\>")
# These open like a quote: a face, or "more than".
_NO_QUOTE = re.compile(r"(?m)^ {0,3}>(?=[:;]-?[()\[\]|/DOoPc3<]|[._]+<|=|[$£€]?\d(?!\d?[.)] ))")
# Markdown carries a quote on to the next lines. Where nothing else answers the quote, they do.
_QUOTE_END = re.compile(r"(?m)^ {0,3}>.*\n(?=(?:[ \t]*[^>\s].*+\n?)++\s*(?:>|\Z))")
_LINE = re.compile(r".+\n?")
_CODE_OR_QUOTE = re.compile(r"[{}=]|\w[(\[]|;\s*$|^\s*(?:>|#|//|\$ )")


def own_words(body: str) -> Traced:
    """Give the author's words as plain text, one block a line, traced to `body`."""
    source = Traced(mended(body)).sub(_ESCAPED, _character)
    if ">" in source.text:
        source = (
            source.sub(_SPOILER, lambda spoiler: spoiler.replace(">!", "**").replace("!<", "**"))
            .sub(_TYPED_QUOTE, lambda _: ">")
            .sub(_NO_QUOTE, lambda _: " ")
            .sub(_QUOTE_END, lambda line: f"{line}\n")
        )
    source = source.sub(_MASK, lambda stars: "#" * len(stars)).sub(_APOSTROPHE, lambda _: "'")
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
            if tag == "CodeBlock" and kind == "Start" and not foreign:
                yield from _mistaken_for_code(markdown, start, end)
            if tag in ("BlockQuote", "CodeBlock"):
                foreign += 1 if kind == "Start" else -1
            elif tag not in _INLINE and not foreign:
                edge = start if kind == "Start" else end - 1
                yield edge, edge + 1, "\n"
        elif not foreign:
            # Reddit shows HTML tags as the text they are, and no code opens inside a word.
            if kind == "Code" and markdown[start - 1 : start].isalnum():
                yield start, end, markdown[start:end]
            else:
                yield start, end, value if kind in ("Text", "Html", "InlineHtml") else " "


def _mistaken_for_code(markdown: str, start: int, end: int) -> Iterator[Piece]:
    """Find the prose that only an indent, a divider of tildes or a stray fence made into code."""
    block = markdown[start:end].strip()
    if not (block.startswith("```") and block.endswith("```")):
        for line in _LINE.finditer(markdown, start, end):
            if not _CODE_OR_QUOTE.search(_URL.sub("", line[0])):
                yield *line.span(), line[0]


def _unpack(tagged: str | Mapping[str, Any]) -> tuple[str, Any]:
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


def _character_offsets(text: str) -> Sequence[int]:
    """Give the character that each byte belongs to, since the parser counts UTF-8 bytes."""
    if text.isascii():
        return range(len(text) + 1)
    opens_character = np.frombuffer(f"{text} ".encode(), np.uint8) >> 6 != 0b10
    offsets: list[int] = (opens_character.cumsum() - 1).tolist()
    return offsets
