"""Cut a comment into the tokenised passages that the network reads, in training and serving."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Encoding, Tokenizer

from models.text.own_words import own_words
from models.text.traced import Traced
from models.text.undisguise import Undisguiser

MAX_TOKENS = 96
_OVERLAP = 16
_TOGETHER = 300  # characters
_BOUNDARY = re.compile(
    r"""\n|(?<=[.!?])(?<!\b[a-z]\.[a-z]\.)(?<!\b(?:mr|dr|vs|st)\.)(?<!\.\.)["')]*\ +""",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Passage:
    """Some sentences of one paragraph, from `offset` in `words`; or a window of a very long one."""

    body: str  # the raw comment
    words: Traced
    offset: int
    text: str
    tokens: Encoding
    ids: list[int]

    def token_ranges(self) -> list[tuple[int, int] | None]:
        """Where each token stands in `words.text`; None for the tokenizer's own markers."""
        return [
            (self.offset + start, self.offset + end) if end > start else None
            for start, end in self.tokens.offsets
        ]


class Splitter:
    def __init__(self, tokenizer: Tokenizer, lexicon: Sequence[str]) -> None:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS, stride=_OVERLAP)
        tokenizer.encode_special_tokens = True  # "[SEP]" in a comment is only text
        self.tokenizer = tokenizer
        self.lexicon = lexicon
        self._undisguise = Undisguiser(lexicon)

    def __call__(self, body: str) -> list[Passage]:
        words = self._undisguise(own_words(body))
        passages = []
        for start, end in pairwise(_cuts(words.text)):
            if _LETTER.search(text := words.text[start:end]):
                first = self.tokenizer.encode(text)
                passages += [
                    Passage(body, words, start, text, part, part.ids)
                    for part in (first, *first.overflowing)
                ]
        return passages


def _cuts(text: str) -> list[int]:
    """Sentences stay together up to a length: what one means often depends on the one before."""
    ends = [*(cut.end() for cut in _BOUNDARY.finditer(text)), len(text)]
    cuts = [0]
    for end, following in pairwise(ends):
        if text[end - 1] == "\n" or following - cuts[-1] > _TOGETHER:
            cuts.append(end)
    return [*cuts, len(text)]
