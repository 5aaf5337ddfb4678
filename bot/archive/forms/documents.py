"""Read JSON that is not a record a line: arrays, saved threads, wrappers. None is held whole."""

import codecs
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import ijson

from bot.archive.forms.form import Form
from bot.archive.hints import Hints
from bot.archive.spellings import is_detail
from bot.archive.stream import DAMAGE, LONGEST_LINE, NOT_UTF8, Stream
from bot.archive.walk import Unfinished

DEEPEST = 900  # levels; a reply takes five, and Reddit nests ten replies
# An array or an indented object, perhaps under a stray line; or else one very long line.
_OPENING = re.compile(
    rb'(?:(?:```|//).*)?\s*(?:\[[\[\s]*[{\]"]|\{[ \t]*[\r\n]\s*")|\{\s*"[^\r\n]{60000}'
)
# The parser takes neither half an emoji nor pandas' NaN, so both are mended before it sees them.
_HALF_EMOJI = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)
_NAN = re.compile(rb'(?<=[\w]":) ?NaN\b')
_Open = list[tuple[Any, str]]  # the containers not yet closed, each with the key it stands under


class _RefusedError(Exception):
    """The rest of the document cannot be read."""


def _values(stream: Stream, _: Hints) -> Iterator[object]:
    """Give each member of an outermost array as it ends, and anything larger in parts.

    A member that is a bare text is a comment.
    """
    stack: _Open = []
    key = ""
    held = 0
    try:
        for size, events in _events(stream):
            held += size
            for event, value in events:
                if event == "map_key":
                    key = value
                elif event in ("start_map", "start_array"):
                    if len(stack) == DEEPEST:
                        raise _RefusedError("nested too deeply")
                    stack.append(({} if event == "start_map" else [], key))
                else:
                    if event in ("end_map", "end_array"):
                        value, key = stack.pop()
                    value = float(value) if type(value) is Decimal else value
                    if not stack or (len(stack) == 1 and type(stack[0][0]) is list):
                        held = 0
                        yield {"body": value} if stack and type(value) is str else value
                    elif type(parent := stack[-1][0]) is dict:
                        parent[key] = value
                    else:
                        parent.append(value)
            if held > LONGEST_LINE:
                if not (part := _finished_part(stack)):
                    raise _RefusedError(f"record over {LONGEST_LINE:,} bytes")
                held = 0
                yield part
    except _RefusedError as error:
        yield _finished_part(stack)
        stream.abandon(str(error))
    except DAMAGE:
        yield _finished_part(stack)
        raise


def _finished_part(stack: _Open) -> object:
    """Take the finished records out of the open containers, inside copies of those."""
    part: Any = []
    below = ""
    for container, key in reversed(stack):
        if type(container) is list:
            finished = [one for one in container if isinstance(one, dict | list)]
            container[:] = [one for one in container if not isinstance(one, dict | list)]
            part = [*finished, part] if part else finished
        else:
            names = [name for name, one in container.items() if _may_hold_records(name, one)]
            inner = {name: container.pop(name) for name in names} | ({below: part} if part else {})
            part = Unfinished(container | inner) if inner else []
        below = key
    return part


def _may_hold_records(name: str, value: object) -> bool:
    return type(value) is list or (type(value) is dict and not is_detail(name))


def _events(stream: Stream) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """Give the size of each line, or part of a long one, and the parser's events in it."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    utf8 = codecs.getincrementaldecoder("utf-8")()
    rest, ended = b"", True
    try:
        while (block := stream.block()) or rest:
            # No escape and no CRLF spans a comma.
            cut = len(rest) + (block.rfind(b",") + 1 or len(block))
            text = rest + block
            text, rest = text[:cut], text[cut:]
            for line in _mended(text).splitlines(keepends=True):
                stream.line += ended
                ended = line.endswith((b"\n", b"\r"))
                try:
                    utf8.decode(line)
                except UnicodeDecodeError as error:
                    parser.send(line[: error.start] or b" ")
                    yield 0, events
                    raise _RefusedError(NOT_UTF8) from error
                parser.send(line)
                yield len(line), events
                events.clear()
        parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        yield 0, events
        problem = re.split(r"\\n|\n", str(error))[0]
        raise _RefusedError(f"cut, or not JSON: {problem}") from error
    yield 0, events


def _mended(text: bytes) -> bytes:
    text = _HALF_EMOJI.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)
    return _NAN.sub(b"null", text) if b"NaN" in text else text


FORM = Form(("json",), lambda stream: bool(_OPENING.match(stream.head)), _values)
