"""Cut comments and titles into the words that the papers' models read, in training and serving."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from models.papers.architectures.words import TURN, UNKNOWN, Text
from models.serving.rater import title_words
from models.text.passages import Passage, Splitter

# As word vectors have them: "you don't" is you, do, n't.
_WORD = Regex(r"(?i)\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+|[^\w\s\p{Cc}]")
_tokenizer = Tokenizer(models.WordLevel({UNKNOWN: 0}, UNKNOWN))
_tokenizer.pre_tokenizer = pre_tokenizers.Split(_WORD, "removed", invert=True)
_split = Splitter(_tokenizer, ())


class Part(NamedTuple):
    """A passage of one turn, with a word for each of its tokens."""

    turn: int
    passage: Passage
    words: Text


def parts_of(bodies: Sequence[str]) -> list[Part]:
    return [
        Part(turn, passage, _words(passage))
        for turn, body in enumerate(bodies)
        for passage in _split(body)
    ]


def joined(parts: Sequence[Part]) -> Text:
    """Join the parts into one text, in which a special token opens each turn."""
    return [
        word
        for _, turn in groupby(parts, key=lambda part: part.turn)
        for word in (TURN, *(word for part in turn for word in part.words))
    ]


def text_of(bodies: Sequence[str]) -> Text:
    return joined(parts_of(bodies))


def title_text(title: str) -> Text:
    return text_of([title_words(title)])


def _words(passage: Passage) -> Text:
    text = passage.words.text
    return [text[slice(*at)].replace("’", "'") for at in passage.token_ranges() if at]
