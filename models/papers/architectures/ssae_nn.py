"""Lin et al.'s (2017) structured self-attention, under Habernal et al.'s linear classifier."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.papers.architectures.recurrent import Bidirectional
from models.papers.architectures.words import Inputs, WordNetwork

_HIDDEN = 32
_HOPS = 8
_PENALTY = 0.01


class SsaeNn(WordNetwork):
    learning_rate = 4e-3

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.lstm = Bidirectional(nn.LSTM, width, _HIDDEN)
        self.hops = nn.Sequential(
            nn.Linear(2 * _HIDDEN, _HIDDEN, bias=False),
            nn.Tanh(),
            nn.Linear(_HIDDEN, _HOPS, bias=False),
        )
        self.output = nn.Linear(_HOPS * 2 * _HIDDEN, 1)

    def attend(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Give the logits, and each hop's attention over the words."""
        states = self.lstm(self.embed(ids), ids > 0)
        attention = (
            self.hops(states).transpose(1, 2).masked_fill(ids[:, None] == 0, -1e4).softmax(2)
        )
        return self.output(self.dropout((attention @ states).flatten(1)))[:, 0], attention

    def forward(self, ids: Tensor) -> Tensor:
        return self.attend(ids)[0]

    def loss(self, inputs: Inputs, targets: Tensor) -> Tensor:
        """Hops are penalised for attending to the same words."""
        logits, attention = self.attend(*inputs)
        overlap = (attention @ attention.transpose(1, 2) - torch.eye(_HOPS)).square().sum((1, 2))
        wrong = nn.functional.binary_cross_entropy_with_logits(logits, targets)
        return wrong + _PENALTY * overlap.mean()
