"""What the models say about a comment."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import msgspec

from models.serving.folder import LOWEST_THRESHOLD, Card


class Word(NamedTuple):
    start: int
    end: int
    attention: float


class Span(msgspec.Struct, frozen=True):
    """Words that a classifier attended to. Offsets index the raw body."""

    start: int
    end: int
    text: str
    weight: float  # its share of the attention over the comment
    types: tuple[str, ...]  # likeliest first
    words: tuple[Word, ...]


class Scores(msgspec.Struct, frozen=True):
    attack: float
    spans: tuple[Span, ...] = ()  # strongest first
    risk: float | None = None  # that an attack comes next; None without three turns
    trigger: Span | None = None  # in whichever of the three turns heats the exchange most
    trigger_turn: int = 2  # which that is: 0 is the oldest
    grave: bool = False  # a threat, urging self-harm, a slur or savage abuse, if it is an attack


class Scoring(Protocol):
    """What the bot needs of its models."""

    card: Card

    def score(
        self, chains: Sequence[Sequence[str]], trigger_from: float = LOWEST_THRESHOLD
    ) -> list[Scores]:
        """Score the last body of each chain, which is one comment or three turns, oldest first.

        Below a risk of `trigger_from`, the words behind it may be left out, which saves time.
        """


class Ratings(msgspec.Struct, frozen=True):
    """A submission's title has two ratings, each from 0 to 2."""

    controversy: float
    reasonableness: float


class Rating(Protocol):
    def rate(self, titles: Sequence[str]) -> list[Ratings]:
        """Rate each title, whatever the others are."""
