"""The settings that turn a default model's logits into scores. Its card holds them."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray


class Shaping(Struct, frozen=True, kw_only=True):
    """These numbers shape a score. The defaults are those of format 1, whose cards lack them."""

    # Each passage is one more chance of a false alarm, so length takes something off the logit:
    # `dilution` times the logarithm of (tokens + short_tokens) / (usual_tokens + short_tokens).
    dilution: float = 0.6
    short_tokens: int = 20
    usual_tokens: int = 100
    most_tokens: int = 300  # that count, so that padding cannot hide a plain attack
    opinion_weight: float = 0.5  # of the second opinion's logit
    mildest_opinion: float = -1.0  # for the same reason
    harshest_opinion: float | None = None  # so that it reports nothing on its own
    doubt_logit: float = 0.0  # the encoder reads a passage if the screen's doubt is above this
    doubt_context: float = 0.0  # how much of what the whole comment adds counts towards that doubt
    learnt_doubt_logit: float | None = None  # the same for what `learn` adds; None for every one
    grave_logit: float | None = None  # None if the network cannot tell how grave an attack is
    sure_type: float = 0.0  # the chance from which a span's likeliest kind is named
    further_type: float = 0.25  # and from which any other is
    sure_trigger_type: float = 0.0

    def diluted(self, tokens: ArrayLike) -> NDArray[np.float64]:
        """Work out what a comment of so many tokens loses from its attack logit."""
        counted = np.minimum(tokens, self.most_tokens) + self.short_tokens
        return np.asarray(self.dilution * np.log(counted / (self.usual_tokens + self.short_tokens)))
