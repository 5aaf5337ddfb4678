"""A second opinion on a whole comment: a linear model over its tokens and pairs of tokens.

The encoder judges each passage alone. This sees the rest of the comment and errs elsewhere, so it
sorts the encoder's highest scores better.
"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from models.serving.folder import loading
from models.text.passages import Passage

OPINION = "opinion.npz"
_SCATTER = 2_654_435_761  # Knuth's multiplier, which spreads the pairs over the buckets


def terms(comments: Sequence[Sequence[Passage]], buckets: int) -> tuple[NDArray[np.int64], ...]:
    """Give each distinct term of each comment: the comment's number, and the term's bucket."""
    passages = [passage.ids for comment in comments for passage in comment]
    tokens = np.fromiter(chain.from_iterable(passages), np.int64)
    sizes = [sum(len(passage.ids) for passage in comment) for comment in comments]
    offsets = np.repeat(np.arange(len(comments)) * buckets, sizes)
    pairs = ((tokens + 1) * _SCATTER + np.roll(tokens, -1)) % buckets
    within = np.ones(len(tokens), bool)
    within[np.cumsum(list(map(len, passages))) - 1] = False  # No pair spans two passages.
    found = np.sort(np.concatenate([offsets + tokens % buckets, (offsets + pairs)[within]]))
    return np.divmod(found[np.diff(found, prepend=-1) > 0], buckets)


class Opinion(NamedTuple):
    """Logistic regression over TF-IDF, with an entry of each array for each bucket."""

    weights: NDArray[np.float16]
    rarities: NDArray[np.float16]
    bias: NDArray[np.float64]

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """Read a folder's second opinion. Format 1 has its own inside the screen."""
        if not (folder / OPINION).exists():
            return None
        with loading(folder), np.load(folder / OPINION, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / OPINION, **self._asdict())

    def logits(self, comments: Sequence[Sequence[Passage]]) -> NDArray[np.float64]:
        owners, buckets = terms(comments, len(self.weights))
        rarities = self.rarities[buckets].astype(float)
        lengths = np.sqrt(np.bincount(owners, rarities**2)) + 1e-9
        return np.bincount(owners, self.weights[buckets] * rarities) / lengths + self.bias
