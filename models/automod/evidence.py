"""Gather candidate patterns from the spans of attacks, and count what else each would match."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from models.automod.finding import Key, is_short, places, stems
from models.automod.identities import names_identity
from models.automod.rules import unquoted
from models.serving.scores import Span
from models.text.own_words import unescaped

HOSTILE = 0.5  # the attack score from which a comment is worth a report
# Words in plain letters, that do not break off before the word which would settle their sense.
_WHOLE = re.compile(r"(?:[a-z']+ )*(?!(?:an?|the|to|of|and|with|for|your|my|so|is)$)[a-z']+")
_HOPELESS = 12  # harmless matches for each attack, past which a candidate is counted no further
_ROUNDS = 40  # of counting; hopeless candidates go after each
_DOUBT = 3.0  # harmless uses that every word is presumed to have
_LEAST_ATTENTION = 0.2


class Marked(NamedTuple):
    """Words that make a comment an attack."""

    text: str
    kind: str


class Example(NamedTuple):
    """A comment to learn from."""

    body: str
    thread: str
    attack: float  # from 0 to 1
    marked: Sequence[Marked] = ()
    weight: float = 1.0

    @property
    def gain(self) -> float:
        """Give the worth of reporting it for its marked words."""
        return self.weight * self.attack if self.attack >= HOSTILE else 0

    @property
    def loss(self) -> float:
        """Give the cost of reporting it."""
        return 0 if self.attack >= HOSTILE else self.weight * (1 - self.attack)


class Hit(NamedTuple):
    """A place where a candidate matches."""

    example: int
    following: str  # the next word of the clause, if any
    short: bool  # whether the comment is
    kind: str | None  # of the span that the words are in, if they are in one


def attended(spans: Sequence[Span]) -> list[Marked]:
    """Mark the model's strongest span, and any other that has a fair share of its attention."""
    strong = [*spans[:1], *(span for span in spans[1:] if span.weight >= _LEAST_ATTENTION)]
    return [Marked(span.text, span.types[0]) for span in strong if span.types]


def gather(
    examples: Sequence[Example], admits: Callable[[Key, int], bool], also: Collection[Key] = ()
) -> dict[Key, list[Hit]]:
    """List the matches of `also`, and of the words in attacks' spans.

    `admits` is asked about each of those, with the number of threads in which it attacks.
    """
    threads: defaultdict[Key, set[str]] = defaultdict(set)
    gains: defaultdict[Key, float] = defaultdict(float)
    for number, example in enumerate(examples):
        if example.gain:
            for key in {key for key, hit in _hits(number, example) if hit.kind}:
                threads[key].add(example.thread)
                gains[key] += example.gain
    new = (
        key
        for key, seen in threads.items()
        if admits(key, len(seen)) and _WHOLE.fullmatch(key[1]) and not names_identity(key[1])
    )
    hits: dict[Key, list[Hit]] = {key: [] for key in sorted({*new, *also})}
    losses = dict.fromkeys(hits, 0.0)
    for first in range(_ROUNDS):
        known = stems(words for _, words in hits)
        for number in range(first, len(examples), _ROUNDS):
            for key, hit in _hits(number, examples[number], known):
                if key in hits:
                    hits[key].append(hit)
                    losses[key] += examples[number].loss * hit.short
        hits = {
            key: its
            for key, its in hits.items()
            if losses[key] <= _HOPELESS * gains[key] or key in also
        }
    return hits


def insult_odds(examples: Sequence[Example]) -> dict[str, float]:
    """Give, for each word of a span, the odds that a comment with that word attacks with it."""
    gains: defaultdict[str, float] = defaultdict(float)
    for example in examples:
        for word in _words(" ".join(one.text for one in example.marked)):
            gains[word] += example.gain
    losses = dict.fromkeys(gains, _DOUBT)
    for example in examples:
        for word in filter(losses.__contains__, _words(example.body)):
            losses[word] += example.loss
    return {word: gain / losses[word] for word, gain in gains.items()}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _hits(
    number: int, example: Example, known: Collection[str] | None = None
) -> Iterator[tuple[Key, Hit]]:
    text = unquoted(example.body)
    short = is_short(text)
    spans = [
        (at, at + len(words), one.kind)
        for one in (example.marked if example.gain else ())
        if (at := text.find(words := unescaped(one.text))) >= 0
    ]
    for key, start, end, following in places(text, known):
        kinds = [kind for left, right, kind in spans if left <= start and end <= right]
        yield key, Hit(number, following, short, kinds[0] if kinds else None)
