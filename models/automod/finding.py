"""Find where thousands of patterns would match, far faster than their regular expressions could."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from models.automod.patterns import FRAMES, HEARSAY, SHORT, WORD_END, WORD_START, Frame, Pattern
from models.automod.rules import length, unquoted

Key = tuple[str, str]  # a pattern's frame and words

_FLAGS = re.IGNORECASE | re.DOTALL
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_START, _END = re.compile(WORD_START), re.compile(WORD_END)
_HEARSAY = re.compile(HEARSAY, _FLAGS)
_OPENINGS = {
    name: re.compile(rf"{WORD_START}(?=({frame.opening}))", _FLAGS)
    for name, frame in FRAMES.items()
}
_FILLERS = {name: re.compile(f"{frame.filler} ", _FLAGS) for name, frame in FRAMES.items()}
_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in ("you're", "don't", "can't", "didn't", "doesn't", "isn't", "aren't", "that's")
}


class Place(NamedTuple):
    """Where words stand in a frame."""

    key: Key
    start: int  # of the words
    end: int
    following: str  # the next word of the same clause, if there is one


def stems(phrases: Iterable[str]) -> set[str]:
    """List the phrases and every run of words that one of them opens with."""
    split = (phrase.split() for phrase in phrases)
    return {" ".join(words[: at + 1]) for words in split for at in range(len(words))}


def places(text: str, known: Collection[str] | None = None) -> Iterator[Place]:
    """List each run of words in each frame that it stands in. `known` keeps to these `stems`."""
    matches = list(_WORD.finditer(text))
    words = [_CONTRACTIONS.get(word := one[0].lower().replace("’", "'"), word) for one in matches]
    slots = {name: _slots(text, name, frame) for name, frame in FRAMES.items() if frame.filler}
    for first, match in enumerate(matches):
        start, phrase = match.start(), words[first]
        if (known is not None and phrase not in known) or not _START.match(text, start):
            continue
        frames = [
            name
            for name in FRAMES
            if (start in slots[name] if name in slots else _OPENINGS[name].match(text, start))
        ]
        for last in range(first, first + FRAMES["anywhere"].longest):
            end = matches[last].end()
            goes_on = last + 1 < len(words) and text[end : matches[last + 1].start()] == " "
            following = words[last + 1] if goes_on else ""
            if _END.match(text, end):
                for name in frames:
                    if last - first < FRAMES[name].longest:
                        yield Place((name, phrase), start, end, following)
            phrase += f" {following}"
            if not goes_on or (known is not None and phrase not in known):
                break


def first_matches(patterns: Sequence[Pattern], bodies: Iterable[str]) -> list[int]:
    """Give the rank of the best pattern that matches each body, or else the number of patterns."""
    ranks = defaultdict(list)
    for rank, pattern in enumerate(patterns):
        ranks[pattern.frame, pattern.words].append(rank)
    known = stems(pattern.words for pattern in patterns)

    def matching(text: str) -> Iterator[int]:
        short = is_short(text)
        for place in places(text, known):
            its = ranks.get(place.key, ())
            yield from (rank for rank in its if patterns[rank].allows(place.following, short))

    return [min(matching(unquoted(body)), default=len(patterns)) for body in bodies]


def is_short(text: str) -> bool:
    """Say whether the patterns for short comments hold in a text."""
    return length(text) < SHORT and not _HEARSAY.search(text)


def _slots(text: str, name: str, frame: Frame) -> set[int]:
    """Find the offsets at which the words of a frame with fillers may start."""
    slots = set()
    for opening in _OPENINGS[name].finditer(text):
        slots.add(at := opening.end(1))
        for _ in range(frame.most_fillers):
            if filler := _FILLERS[name].match(text, at):
                slots.add(at := filler.end())
    return slots
