"""Cut a comment into the tokenised passages that the network reads, in training and serving."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from models.text.own_words import own_words
from models.text.traced import Traced
from models.text.undisguise import Undisguiser

MAX_TOKENS = 96
_OVERLAP = 16
_TOGETHER = 300  # characters
_WORDS_KEPT, _LONGEST_KEPT = 30_000, 500  # words, and characters of the text that they come from
_BOUNDARY = re.compile(
    r"""\n|(?<=[.!?])(?<!\b[a-z]\.[a-z]\.)(?<!\b(?:mr|dr|vs|st)\.)(?<!\.\.)["')]*\ +""",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")


class Passage(NamedTuple):
    """Some sentences of one paragraph, from `offset` in `words`; or a window of a very long one."""

    body: str  # the raw comment
    words: Traced
    offset: int
    text: str
    ids: list[int]
    tokens: Callable[[], Encoding]  # with their places, which few passages are asked for

    def token_ranges(self) -> list[tuple[int, int] | None]:
        """Say where each token stands in `words.text`. The tokenizer's own markers get None."""
        return [
            (self.offset + start, self.offset + end) if end > start else None
            for start, end in self.tokens().offsets
        ]


class Splitter:
    def __init__(self, tokenizer: Tokenizer, lexicon: Sequence[str]) -> None:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS, stride=_OVERLAP)
        tokenizer.encode_special_tokens = True  # "[SEP]" in a comment is only text
        self.tokenizer = tokenizer
        self.lexicon = lexicon
        self._undisguise = Undisguiser(lexicon)
        # BERT's tokenizer reads each word alone, and most words recur, so their ids are kept.
        self._by_word = isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
        self._markers: list[int] = tokenizer.encode("").ids
        self._word_ids = lru_cache(_WORDS_KEPT)(
            lambda word: tuple(tokenizer.encode(word, add_special_tokens=False).ids)
        )

    def __call__(self, body: str) -> list[Passage]:
        words = self._undisguise(own_words(body))
        return [
            Passage(body, words, start, text, *window)
            for start, end in pairwise(_cuts(words.text))
            if _LETTER.search(text := words.text[start:end])
            for window in self._windows(text)
        ]

    def _windows(self, text: str) -> list[tuple[list[int], Callable[[], Encoding]]]:
        if self._by_word and len(text) <= _LONGEST_KEPT:
            inner = chain.from_iterable(map(self._word_ids, text.split(" ")))
            if len(ids := [*self._markers[:1], *inner, *self._markers[1:]]) < MAX_TOKENS:
                return [(ids, partial(self.tokenizer.encode, text))]
        first = self.tokenizer.encode(text)
        return [(part.ids, repeat(part).__next__) for part in (first, *first.overflowing)]


def _cuts(text: str) -> list[int]:
    """Keep sentences together up to a length, since one often leans on the one before."""
    ends = [*(cut.end() for cut in _BOUNDARY.finditer(text)), len(text)]
    cuts = [0]
    for end, following in pairwise(ends):
        if text[end - 1] == "\n" or following - cuts[-1] > _TOGETHER:
            cuts.append(end)
    return [*cuts, len(text)]
