"""JSON that is not a record a line: arrays, saved threads, indented objects. None is held whole."""

import re
from collections.abc import Iterator
from typing import Any

import ijson

from bot.archive.lines import NOT_UTF8, mended
from bot.archive.records import NESTS
from bot.archive.stream import LONGEST_LINE, Stream

DEEPEST = 900  # levels; a reply takes five, and Reddit nests ten replies
_OPENING = re.compile(
    rb'\[[\[\s]*[{\]]|\{[ \t]*[\r\n]\s*"|\{\s*"(kind":\s*"Listing"|(data|comments)":\s*\[)[^\n]*\Z'
)


class _RefusedError(Exception):
    """The rest of the document cannot be read."""


def opens(start: bytes) -> bool:
    return _OPENING.match(start) is not None


def values(stream: Stream) -> Iterator[object]:
    return (value for _, value in _built(stream, keyed=False))


def conversations(stream: Stream) -> Iterator[object]:
    """The posts in a ConvoKit corpus's table of conversations."""
    for name, about in _built(stream, keyed=True):
        if isinstance(about, dict) and isinstance(meta := about.get("meta", about), dict):
            title = meta.get("title") or meta.get("op-title")
            if title:
                yield {"id": name, "title": title, "subreddit": meta.get("subreddit")}


def _built(stream: Stream, *, keyed: bool) -> Iterator[tuple[str, object]]:
    """Each member of a list of records comes as it ends, and is then left out of that list."""
    # For each open container: itself, its key, and whether the way to it leads to records.
    stack: list[tuple[Any, str, bool]] = []
    key = ""
    held = 0
    try:
        for size, events in _events(stream):
            held += size
            for event, value in events:
                if event == "map_key":
                    key = value
                    continue
                if event in ("start_map", "start_array"):
                    if len(stack) == DEEPEST:
                        raise _RefusedError("nested too deeply")
                    parent, _, listed = stack[-1] if stack else ([], "", True)
                    listed = listed and (isinstance(parent, list) or key in NESTS)
                    stack.append(({} if event == "start_map" else [], key, listed))
                    continue
                record = False
                if event in ("end_map", "end_array"):
                    value, key, record = stack.pop()
                parent = stack[-1][0] if stack else []
                if isinstance(parent, dict) and not (keyed and len(stack) == 1):
                    parent[key] = value
                elif record or len(stack) <= 1:
                    held = 0
                    yield key, value
            if held > LONGEST_LINE:
                raise _RefusedError(f"record over {LONGEST_LINE:,} bytes")
    except _RefusedError as error:
        stream.complain(f"{error}; the rest is not read")


def _events(stream: Stream) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """The size of each line, or part of a long one, and the parser's events in it."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    rest, ended = b"", True
    try:
        while (block := stream.block()) or rest:
            # No escape and no CRLF spans a comma.
            cut = len(rest) + (block.rfind(b",") + 1 or len(block))
            text = rest + block
            text, rest = text[:cut], text[cut:]
            for line in mended(text).splitlines(keepends=True):
                stream.line += ended
                ended = line.endswith((b"\n", b"\r"))
                parser.send(line)
                yield len(line), events
                events.clear()
        parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        yield 0, events
        problem = re.split(r"\\n|\n", str(error))[0]
        raise _RefusedError(
            NOT_UTF8 if re.search("(?i)utf-?8", problem) else f"cut, or not JSON: {problem}"
        ) from error
    yield 0, events
