"""The screen: a tiny convolutional copy of the default network, which says when it is in doubt.

Most passages are plainly calm. The screen answers for those, at a few hundredths of the cost.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.default.passage_attention import TURNS

_CALM = -3.0  # the highest attack logit that the screen gives: any more is the encoder's to say
_WORD_WIDTH, _WIDTH = 64, 96
_SIZES = (1, 1, 1, TURNS, TURNS)


class Screen(nn.Module):
    """The screen's network gives the outputs that `Estimates` lists."""

    vectors: Tensor

    def __init__(self, vectors: Tensor) -> None:
        """The encoder's word vectors place the words that training never sees."""
        super().__init__()
        self.register_buffer("vectors", (vectors - vectors.mean(0)) / vectors.std())
        self.narrow: nn.Module = nn.Linear(vectors.shape[1], _WORD_WIDTH, bias=False)
        self.near = nn.Conv1d(_WORD_WIDTH, _WIDTH, 3, padding="same")
        self.far = nn.Conv1d(_WIDTH, _WIDTH, 3, padding="same", dilation=2)
        # Convolutions, since a linear layer rounds a batch of one differently from a larger one.
        self.heads = nn.Sequential(
            nn.Conv1d(2 * _WIDTH, _WIDTH, 1), nn.ReLU(), nn.Conv1d(_WIDTH, sum(_SIZES), 1)
        )

    def fold(self) -> None:
        """Narrow the word vectors once and for all."""
        self.vectors, self.narrow = self.narrow(self.vectors).detach(), nn.Identity()

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        """Read passages of one length, so that there is no padding."""
        vectors = self.narrow(functional.embedding(tokens, self.vectors))
        near = self.near(vectors.transpose(1, 2)).relu()
        states = near + self.far(near).relu()
        pooled = torch.cat([states.amax(2), states.mean(2)], 1)[..., None]
        doubt, attack, friction, tone, heat = self.heads(pooled)[..., 0].split(_SIZES, 1)
        attack = attack if self.training else attack.clamp(max=_CALM)
        return doubt[:, 0], attack[:, 0], friction[:, 0], tone, heat
