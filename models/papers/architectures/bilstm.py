"""Habernal et al.'s two stacked bidirectional LSTMs over word vectors."""

from collections.abc import Sequence

from torch import Tensor, nn

from models.papers.architectures.recurrent import Bidirectional, last_states
from models.papers.architectures.words import WordNetwork

_HIDDEN = 48


class BiLstm(WordNetwork):
    learning_rate = 4e-3

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.first = Bidirectional(nn.LSTM, width, _HIDDEN)
        self.second = Bidirectional(nn.LSTM, 2 * _HIDDEN, _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, 1)

    def forward(self, ids: Tensor) -> Tensor:
        mask = ids > 0
        states = self.second(self.dropout(self.first(self.embed(ids), mask)), mask)
        logits: Tensor = self.output(self.dropout(last_states(states, mask)))
        return logits[:, 0]
