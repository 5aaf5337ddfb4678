"""The screen: a tiny convolutional copy of the default network, which says when it is in doubt.

Most passages are plainly calm. The screen answers for those, at a few hundredths of the cost.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.default.passage_attention import TURNS
from models.training.default.second_opinion import SecondOpinion
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

SUSPECT = -3.0
"""An attack logit above this is always the encoder's to give."""
_DOUBTFUL = -2.5  # as a logit: the encoder then reads about a fifth of ordinary traffic
_WORD_WIDTH, _WIDTH = 48, 96
_SIZES = (1, 1, len(ATTACK_TYPES), 1, len(TRIGGER_TYPES), TURNS, TURNS)


class Screen(nn.Module):
    """It gives `doubt`, `cues` and the encoder's outputs. Doubt above 0 calls for the encoder."""

    vectors: Tensor

    def __init__(self, vectors: Tensor) -> None:
        """The encoder's word vectors place the words that training never sees."""
        super().__init__()
        self.register_buffer("vectors", (vectors - vectors.mean(0)) / vectors.std())
        self.narrow: nn.Module = nn.Linear(vectors.shape[1], _WORD_WIDTH, bias=False)
        self.near = nn.Conv1d(_WORD_WIDTH, _WIDTH, 3, padding="same")
        self.far = nn.Conv1d(_WIDTH, _WIDTH, 3, padding="same", dilation=2)
        self.attention = nn.Linear(_WIDTH, 2)
        self.heads = nn.Sequential(
            nn.Linear(2 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, sum(_SIZES))
        )
        self.opinion = SecondOpinion(_WORD_WIDTH)

    def fold(self) -> None:
        """Narrow the word vectors once and for all."""
        self.vectors, self.narrow = self.narrow(self.vectors).detach(), nn.Identity()

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        """The passages of one call are of one length, so there is no padding."""
        vectors = self.narrow(functional.embedding(tokens, self.vectors))
        near = self.near(vectors.transpose(1, 2)).relu()
        states = near + self.far(near).relu()
        words = self.attention(states.transpose(1, 2))
        doubt, attack, attack_types, friction, trigger_types, tone, heat = self.heads(
            torch.cat([states.amax(2), states.mean(2)], 1)
        ).split(_SIZES, 1)
        if not self.training:
            doubt = torch.maximum(doubt - _DOUBTFUL, attack - SUSPECT)
        return (
            doubt[:, 0], self.opinion(vectors), attack[:, 0], words[..., 0], attack_types,
            friction[:, 0], words[..., 1], trigger_types, tone, heat,
        )  # fmt: skip
