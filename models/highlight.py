"""From attention over a sentence's tokens to a span of whole words in the raw body."""

import re
from collections.abc import Iterable
from math import exp

import numpy as np
from numpy.typing import NDArray

from models.scores import Span, Word
from models.sentences import Sentence

Floats = NDArray[np.float32]

_WORD = re.compile(r"[^\s-]+(?:-[^\s-]+)*")
_PROSE = re.compile(r"\w{2}")
_TRAILING = ".,;:"
_KEEP = 0.5  # of the strongest word's chance of being part of the span
_LIKELY_TYPE = 0.25
_REACH = 400  # characters searched for the edge of a word that a window cuts through


def highlight(
    body: str, sentence: Sentence, logits: Floats, weight: float, types: tuple[str, ...]
) -> Span:
    """From the first to the last attended word, stopping at a link target or code."""
    words = _words(sentence, logits)
    chances = [1 / (1 + exp(-logit)) for _, _, logit in words]
    peak = max(range(len(words)), key=lambda index: words[index][2])
    first = last = peak
    for step in (-1, 1):
        index = peak + step
        while 0 <= index < len(words):
            before, after = sorted((words[index], words[index - step]))
            if _PROSE.search(body, before[1], after[0]):
                break
            if chances[index] >= _KEEP * chances[peak]:
                first, last = min(first, index), max(last, index)
            index += step

    start, end = words[first][0], words[last][1]
    end = start + len(body[start:end].rstrip(_TRAILING) or body[start:end])
    total = sum(exp(logit) for _, _, logit in words)
    attended = tuple(
        Word(left, min(right, end), round(exp(logit) / total, 4))
        for left, right, logit in words[first : last + 1]
        if left < end
    )
    return Span(start, end, body[start:end], weight, types, attended)


def likely_types(names: Iterable[str], logits: Floats) -> tuple[str, ...]:
    chances = np.exp(logits - logits.max())
    ranked = sorted(zip((chances / chances.sum()).tolist(), names, strict=True), reverse=True)
    return (ranked[0][1], *(name for chance, name in ranked[1:] if chance >= _LIKELY_TYPE))


def _words(sentence: Sentence, logits: Floats) -> list[tuple[int, int, float]]:
    """Each word's range in the raw body, with the highest logit among its tokens."""
    traced = sentence.words
    tokens = [
        (at, logit)
        for at, logit in zip(sentence.token_ranges(), logits.tolist(), strict=True)
        if at
    ]
    begin, finish = tokens[0][0][0], tokens[-1][0][1]
    words = []
    for word in _WORD.finditer(traced.text, max(sentence.offset, begin - _REACH), finish + _REACH):
        left, right = word.span()
        if left >= finish:
            break
        if inside := [logit for (start, _), logit in tokens if left <= start < right]:
            words.append((traced.starts[left], traced.ends[right - 1], max(inside)))
    # A window of nothing but dashes has no words.
    return words or [(traced.starts[begin], traced.ends[finish - 1], 0.0)]
