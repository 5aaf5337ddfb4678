"""Kim's (2014) network, as Habernal et al. use it: convolutions over word vectors, max-pooled."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.papers.architectures.words import WordNetwork

_WINDOWS = (3, 4, 5)
_FILTERS = 64
FEATURES = len(_WINDOWS) * _FILTERS


class Cnn(WordNetwork):
    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, _FILTERS, window, padding=window // 2) for window in _WINDOWS
        )
        self.output = nn.Linear(FEATURES, 1)

    def pooled(self, ids: Tensor) -> Tensor:
        vectors = self.embed(ids).transpose(1, 2)
        maps = torch.cat([layer(vectors)[..., : ids.shape[1]] for layer in self.convolutions], 1)
        return (maps.relu() * (ids > 0)[:, None]).max(2).values

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.output(self.dropout(self.pooled(ids)))
        return logits[:, 0]
