"""Delobelle et al.'s three baselines, each over the TF-IDF of the commonest words."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.papers.architectures.words import RESERVED, Inputs, Text, WordNetwork


class SvmA(WordNetwork):
    """A linear SVM over the TF-IDF of 3,000 words."""

    commonest = 3000
    epochs = 20
    learning_rate = 0.03
    takes_vectors = tunes_vectors = False
    penalty = 5e-4
    rarity: Tensor

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.counted = slice(len(RESERVED), len(RESERVED) + self.commonest)
        self.register_buffer("rarity", torch.zeros(len(words[self.counted])))
        self.output: nn.Module = nn.Linear(self.features(self.rarity[None]).shape[1], 1)

    def study(self, texts: Sequence[Text], seed: int) -> None:
        holding = sum((self._counts(text) > 0 for text in texts), torch.ones(len(self.rarity)))
        self.rarity.copy_(((len(texts) + 1) / holding).log() + 1)

    def encode(self, text: Text) -> Inputs:
        return (nn.functional.normalize(self._counts(text) * self.rarity, dim=0),)

    def features(self, tf_idf: Tensor) -> Tensor:
        return tf_idf

    def forward(self, tf_idf: Tensor) -> Tensor:
        logits: Tensor = self.output(self.features(tf_idf))
        return logits[:, 0]

    def loss(self, inputs: Inputs, targets: Tensor) -> Tensor:
        hinge = torch.relu(1 - (2 * targets - 1) * self(*inputs)).mean()
        return hinge + self.penalty * self.output.get_parameter("weight").square().sum()

    def _counts(self, text: Text) -> Tensor:
        ids = torch.tensor(self.look_up(text), dtype=torch.long)
        return ids.bincount(minlength=len(self.words))[self.counted]


class SvmB(SvmA):
    """A linear SVM over the vectors of 300 words, each scaled by its TF-IDF."""

    commonest = 300
    epochs = 10
    learning_rate = 3e-3
    takes_vectors = True

    def features(self, tf_idf: Tensor) -> Tensor:
        vectors = nn.functional.normalize(self.vectors[self.counted].float(), dim=1)
        return (tf_idf[..., None] * vectors).flatten(1)


class Nn(SvmB):
    """The same features under one fully connected layer."""

    learning_rate = 1e-3
    loss = WordNetwork.loss

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        hidden = nn.Linear(len(self.rarity) * width, 16)
        self.output = nn.Sequential(hidden, nn.ReLU(), self.dropout, nn.Linear(16, 1))
