"""Habernal et al.'s CNN+LDA: a title's topics join the CNN's features after pooling."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from gensim.models import LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from torch import Tensor, nn

from models.papers.architectures.cnn import FEATURES, Cnn
from models.papers.architectures.words import Inputs, Text

TOPICS = 50


class CnnLda(Cnn):
    topic_words: Tensor

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.register_buffer("topic_words", torch.zeros(TOPICS, len(words)))
        self.output = nn.Linear(FEATURES + TOPICS, 1)

    def study(self, texts: Sequence[Text], seed: int) -> None:
        bags = [self._bag(text) for text in texts]
        names = dict(enumerate(self.words))
        lda = LdaModel(bags, TOPICS, names, passes=3, eval_every=None, random_state=seed)
        self.topic_words.copy_(torch.from_numpy(lda.expElogbeta))

    def encode(self, text: Text) -> Inputs:
        self._lda.random_state = np.random.RandomState(0)
        [weights], _ = self._lda.inference([self._bag(text)])
        return *super().encode(text), torch.from_numpy(weights / weights.sum())

    def forward(self, ids: Tensor, topics: Tensor) -> Tensor:  # type: ignore[override]
        logits: Tensor = self.output(torch.cat([self.dropout(self.pooled(ids)), topics], 1))
        return logits[:, 0]

    def _bag(self, text: Text) -> list[tuple[int, int]]:
        words = (self.words[number] for number in self.look_up(text))
        content = (word for word in words if word.isalpha() and word not in STOPWORDS)
        return list(Counter(self.numbers[word] for word in content).items())

    @cached_property
    def _lda(self) -> LdaModel:
        lda = LdaModel(num_topics=TOPICS, id2word=dict(enumerate(self.words)))
        lda.expElogbeta = self.topic_words.numpy()
        return lda
