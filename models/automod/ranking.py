"""Put candidate patterns in order, each by how precise it is on what the better ones leave."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from models.automod.evidence import Example, Hit
from models.automod.finding import Key
from models.automod.patterns import ANY_WORD, FRAMES, MOST_PATTERNS, Pattern

_LEAST_PRECISION = 0.2
_LEAST_GAIN = 1.5
_DOUBT = 5.0  # the harmless matches that a new pattern is presumed to have
_CREDIT = 3.0  # the attacks that it is presumed to catch instead, if its word surely insults
_TRUST = 8.0  # the matches that a known pattern's precision is worth
_EXCEPTION = 8.0  # harmless matches that make the word after them an exception
_MOST_EXCEPTIONS = 4


class Candidate(NamedTuple):
    """A pattern, its matches, and what is presumed of it before they are counted."""

    pattern: Pattern
    hits: Sequence[Hit]
    gain: float
    loss: float


def new_candidates(
    examples: Sequence[Example], found: Mapping[Key, Sequence[Hit]], odds: Mapping[str, float]
) -> Iterator[Candidate]:
    """Offer the words with and without exceptions, for all comments and for short ones.

    A word that often insults is presumed to do so in a frame, even if it was seldom seen there.
    """
    for (frame, words), hits in found.items():
        lifted = FRAMES[frame].lift * odds.get(words, 0)
        presumed = lifted / (1 + lifted)
        harms_long = any(examples[hit.example].loss for hit in hits if not hit.short)
        for short, unless in product({False, harms_long}, _exceptions(hits, examples)):
            pattern = Pattern(frame, words, "", unless, short)
            kept = _allowed(pattern, hits)
            if kinds := Counter(hit.kind for hit in kept if hit.kind):
                pattern = replace(pattern, kind=max(sorted(kinds), key=kinds.__getitem__))
                yield Candidate(pattern, kept, _CREDIT * presumed, _DOUBT * (1 - presumed))


def known_candidates(
    patterns: Iterable[Pattern], found: Mapping[Key, Sequence[Hit]]
) -> Iterator[Candidate]:
    """Offer patterns that were learnt elsewhere, presuming that they are as precise here."""
    for one in patterns:
        hits = _allowed(one, found[one.frame, one.words])
        yield Candidate(one, hits, _TRUST * one.precision, _TRUST * (1 - one.precision))


def rank(examples: Sequence[Example], candidates: Sequence[Candidate]) -> list[Pattern]:
    """List the patterns that are worth having, best first."""
    return list(islice(_best_first(examples, candidates), MOST_PATTERNS))


def _best_first(examples: Sequence[Example], candidates: Sequence[Candidate]) -> Iterator[Pattern]:
    """Choose greedily. A candidate is weighed again only when it comes to the top."""
    gains = np.array([one.gain for one in examples], float)
    losses = np.array([one.loss for one in examples], float)
    caught = [list({hit.example for hit in one.hits if hit.kind}) for one in candidates]
    matched = [list({hit.example for hit in one.hits}) for one in candidates]

    def entry(at: int) -> tuple[float, int, int]:
        one = candidates[at]
        gain, loss = one.gain + gains[caught[at]].sum(), one.loss + losses[matched[at]].sum()
        precision = gain / (gain + loss) if gain >= _LEAST_GAIN else 0
        return -round(float(precision), 4), len(one.pattern.words), at

    heap = sorted(map(entry, range(len(candidates))))
    chosen: list[Pattern] = []
    while heap and -heap[0][0] >= _LEAST_PRECISION:
        top = heapq.heappop(heap)
        at = top[-1]
        if (now := entry(at)) > top:
            heapq.heappush(heap, now)
        elif not any(better.covers(candidates[at].pattern) for better in chosen):
            gains[caught[at]] = losses[matched[at]] = 0
            chosen.append(replace(candidates[at].pattern, precision=-top[0]))
            yield chosen[-1]


def _allowed(pattern: Pattern, hits: Iterable[Hit]) -> list[Hit]:
    return [hit for hit in hits if pattern.allows(hit.following, hit.short)]


def _exceptions(hits: Iterable[Hit], examples: Sequence[Example]) -> Iterator[tuple[str, ...]]:
    """List the choices of next words to rule out: none, those that make it harmless, or all."""
    gains: defaultdict[str, float] = defaultdict(float)
    losses: defaultdict[str, float] = defaultdict(float)
    for hit in hits:
        if hit.following:
            gains[hit.following] += examples[hit.example].gain if hit.kind else 0
            losses[hit.following] += examples[hit.example].loss
    yield ()
    harmless = [
        word
        for word, loss in losses.items()
        if loss >= max(_EXCEPTION, 5 * gains[word]) and word.isascii()
    ]
    if 0 < len(harmless) <= _MOST_EXCEPTIONS:
        yield tuple(sorted(harmless))
    if sum(losses.values()) >= _EXCEPTION / 3:
        yield (ANY_WORD,)
