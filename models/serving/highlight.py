"""From attention over a passage's tokens to spans of whole words in the raw body."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress, pairwise
from math import exp

import numpy as np
from numpy.typing import NDArray

from models.serving.scores import Span, Word
from models.text.passages import Passage
from models.typology import OTHER

Floats = NDArray[np.float32]

_WORD = re.compile(r"[^\s-]+(?:-[^\s-]+)*")
_PROSE = re.compile(r"\w{2}")
_SENTENCE_END = re.compile(r"[.!?]")
_CLAUSE_END = re.compile(r"[,;:.!?)]|. +[-–—]")
_TRAILING = ".,;:"
_KEEP = 0.5  # of the strongest word's chance of being part of a span
_FEW = 3  # words that a span takes in to be whole: a clause reads better than a stump
_REACH = 400  # characters searched for the edge of a word that a window cuts through


def highlight(
    passage: Passage, logits: Floats, weight: float, types: tuple[str, ...]
) -> list[Span]:
    """Make a span of each sentence's attended words, strongest first. They share `weight`."""
    body = passage.body
    words = _words(passage, logits)
    chances = [1 / (1 + exp(-logit)) for _, _, logit in words]
    total = sum(exp(logit) for _, _, logit in words)
    floor = _KEEP * max(chances)
    # A span ends with its sentence, and never takes in a link target or code.
    stops = [
        at
        for at, ((_, end, _), (following, _, _)) in enumerate(pairwise(words), 1)
        if _SENTENCE_END.match(body, end - 1) or _PROSE.search(body, end, following)
    ]
    spans = []
    for low, high in pairwise([0, *stops, len(words)]):
        if not (kept := [at for at in range(low, high) if chances[at] >= floor]):
            continue
        first, last = kept[0], kept[-1]
        clauses = [at for at in range(low, high) if _CLAUSE_END.match(body, words[at][1] - 1)]
        opening = max((at + 1 for at in clauses if at < first), default=low)
        closing = min((at for at in clauses if at >= last), default=high - 1)
        first = opening if first - opening <= _FEW else first
        last = closing if closing - last <= _FEW else last

        start, end = words[first][0], words[last][1]
        end = start + len(body[start:end].rstrip(_TRAILING) or body[start:end])
        attended = tuple(
            Word(left, min(right, end), round(exp(logit) / total, 4))
            for left, right, logit in words[first : last + 1]
            if left < end
        )
        share = sum(word.attention for word in attended)
        spans.append(Span(start, end, body[start:end], weight * min(share, 1), types, attended))
    return sorted(spans, key=lambda span: -span.weight)


def likely_types(
    names: Iterable[str], logits: Floats, sure: float, further: float
) -> tuple[str, ...]:
    """Rank the kinds that a span may be of. OTHER comes first unless one is `sure`."""
    chances = np.exp(logits - logits.max())
    # An older network has outputs for the first kinds only.
    ranked = sorted(zip((chances / chances.sum()).tolist(), names, strict=False), reverse=True)
    first = ranked[0][1] if ranked[0][0] >= sure else OTHER
    return (first, *(name for chance, name in ranked if chance >= further and name != first))


def _words(passage: Passage, logits: Floats) -> list[tuple[int, int, float]]:
    """List each word's range in the raw body, with the highest logit among its tokens."""
    traced = passage.words
    ranges = passage.token_ranges()
    starts = [at[0] for at in ranges if at]
    values = list(compress(logits.tolist(), ranges))
    begin, finish = starts[0], next(filter(None, reversed(ranges)))[1]
    words: list[tuple[int, int, float]] = []
    for word in _WORD.finditer(traced.text, max(passage.offset, begin - _REACH), finish + _REACH):
        left, right = word.span()
        if left >= finish:
            break
        if inside := values[bisect_left(starts, left) : bisect_left(starts, right)]:
            start, end = traced.starts[left], traced.ends[right - 1]
            if words and start < words[-1][1]:  # one emoji is read as several words
                start, _, earlier = words.pop()
                inside.append(earlier)
            words.append((start, end, max(inside)))
    # A window of nothing but dashes has no words.
    return words or [(traced.starts[begin], traced.ends[finish - 1], 0.0)]
