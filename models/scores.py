"""What the models say about a comment."""

from typing import NamedTuple

import msgspec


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
