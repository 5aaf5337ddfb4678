"""JSON Lines. Most of a dump is other subreddits, whose lines are passed over unparsed."""

import codecs
import json
import re
from collections.abc import Collection, Iterator

import numpy as np

from bot.archive.stream import LONGEST_LINE, Stream

NOT_UTF8 = "not UTF-8 text: save the file as UTF-8"
_LONGEST_SKIP = 25 * LONGEST_LINE
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)
_CASE_BIT = 0x20


def values(stream: Stream, subreddits: Collection[str]) -> Iterator[object]:
    """Lines that cannot be of `subreddits`, if any are given, are left out."""
    for block in _whole_lines(stream):
        before = stream.line
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        for at in _candidates(block, ends, subreddits) if subreddits else range(len(ends)):
            stream.line = before + at + 1
            line = block[ends[at - 1] if at else 0 : ends[at]].strip()
            if not (line := line.removeprefix(codecs.BOM_UTF8)):
                continue
            try:
                value = json.loads(mended(line).decode())
            except UnicodeDecodeError:
                stream.complain(NOT_UTF8)
            except RecursionError:
                stream.complain("nested too deeply")
            except ValueError as error:
                stream.complain(f"not JSON: {str(error).replace('line 1 ', '')}")
            else:
                yield value
        stream.line = before + len(ends)


def mended(text: bytes) -> bytes:
    """Half an emoji is valid in JSON, but cannot be stored."""
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)


def _whole_lines(stream: Stream) -> Iterator[bytes]:
    """Blocks of lines that each end in a line feed."""
    rest = b""
    skipped = 0
    for block in iter(stream.block, b""):
        if b"\r" in block or rest.endswith(b"\r"):
            # A last CR may be half of a CRLF.
            block, rest = re.sub(rb"\r\n|\r(?!\Z)", b"\n", rest + block), b""
        first, last = block.find(b"\n"), block.rfind(b"\n") + 1
        length = skipped + len(rest) + (first if last else len(block))
        if length <= LONGEST_LINE and last:
            yield rest + memoryview(block)[:last]
            rest = block[last:]
        elif length <= LONGEST_LINE:
            rest += block
        else:
            if not skipped:
                stream.line += 1
                stream.complain(f"line over {LONGEST_LINE:,} bytes")
            if length > _LONGEST_SKIP:
                stream.complain("the line does not end, so the rest is not read")
                return
            skipped, rest = (0, block[last:]) if last else (length, b"")
            yield block[first + 1 : last]
    yield rest and rest + b"\n"


def _candidates(block: bytes, ends: np.ndarray, subreddits: Collection[str]) -> list[int]:
    """The lines that name a subreddit, that might do so in escapes, or that look damaged."""
    data = np.frombuffer(block, np.uint8)
    folded = (data | _CASE_BIT).tobytes()
    places = []
    for subreddit in subreddits:
        name = bytes(byte | _CASE_BIT for byte in f'"{subreddit}"'.encode())
        place = -1
        while (place := folded.find(name, place + 1)) >= 0:
            places.append(place)

    # \u0030 to \u0039 are digits, and \u0040 to \u007f hold the letters.
    escapes = np.flatnonzero(data[:-5] == ord("\\"))
    escapes = escapes[data[escapes + 1] == ord("u")]
    codes = data[escapes[:, None] + np.arange(2, 6)].view(">u4").ravel()
    low, digits, letters, high = np.frombuffer(b"0030003A00400080", ">u4")
    escapes = escapes[(codes >= low) & (codes < digits) | (codes >= letters) & (codes < high)]

    wanted = (data[ends - 1] != ord("}")) | (data[np.append(0, ends + 1)[:-1]] != ord("{"))
    wanted[ends.searchsorted(places)] = wanted[ends.searchsorted(escapes)] = True
    return np.flatnonzero(wanted).tolist()
