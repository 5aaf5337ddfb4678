"""Delobelle et al.'s best model: BiGRUs over word vectors and over tags, joined with doc2vec."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dbow
from textblob.en import parser
from torch import Tensor, nn

from models.papers.architectures.recurrent import Bidirectional, last_states
from models.papers.architectures.words import UNKNOWN, Inputs, Text, WordNetwork

_PENN = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    'VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : ( ) "'
)
_TAGS = {tag: number for number, tag in enumerate(_PENN.split(), 1)}
_HIDDEN, _TAG_WIDTH, _DOCUMENT_WIDTH = 48, 16, 50
_PASSES = 10
_DOC2VEC = {"dm": 0, "vector_size": _DOCUMENT_WIDTH, "min_count": 1, "workers": 1}


class BiGru(WordNetwork):
    learning_rate = 4e-3
    # What doc2vec needs to place a new text: how often each word came, and its output weights.
    counts: Tensor
    predictors: Tensor

    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__(words, width)
        self.register_buffer("counts", torch.zeros(len(words), dtype=torch.long))
        self.register_buffer("predictors", torch.zeros(len(words), _DOCUMENT_WIDTH))
        self.tags = nn.Embedding(len(_TAGS) + 1, _TAG_WIDTH)
        self.over_words = Bidirectional(nn.GRU, width, _HIDDEN)
        self.over_tags = Bidirectional(nn.GRU, _TAG_WIDTH, _TAG_WIDTH)
        self.output = nn.Linear(2 * _HIDDEN + 2 * _TAG_WIDTH + _DOCUMENT_WIDTH, 1)

    def study(self, texts: Sequence[Text], seed: int) -> None:
        documents = [TaggedDocument(self.look_up(text), [tag]) for tag, text in enumerate(texts)]
        model = Doc2Vec(documents, epochs=_PASSES, seed=seed, **_DOC2VEC)
        known = model.wv.index_to_key
        self.counts[known] = torch.tensor(model.wv.expandos["count"])
        self.predictors[known] = torch.from_numpy(model.syn1neg)

    def encode(self, text: Text) -> Inputs:
        tags = [_TAGS.get(tag, 0) for _, tag in parser.find_tags(list(text or [UNKNOWN]))]
        return *super().encode(text), torch.tensor(tags), self._document(text)

    def forward(self, ids: Tensor, tags: Tensor, document: Tensor) -> Tensor:
        mask = ids > 0
        words = last_states(self.over_words(self.embed(ids), mask), mask)
        grammar = last_states(self.over_tags(self.tags(tags), mask), mask)
        logits: Tensor = self.output(self.dropout(torch.cat([words, grammar, document], 1)))
        return logits[:, 0]

    def _document(self, text: Text) -> Tensor:
        """Infer a text's vector from a fixed start, so that its score is always the same."""
        self._doc2vec.random = np.random.RandomState(0)
        ids, vector = self.look_up(text), np.zeros((1, _DOCUMENT_WIDTH), np.float32)
        for rate in np.linspace(self._doc2vec.alpha, self._doc2vec.min_alpha, _PASSES):
            train_document_dbow(
                self._doc2vec, ids, [0], rate, learn_words=False, learn_hidden=False,
                doctag_vectors=vector, doctags_lockf=np.ones(1, np.float32),
            )  # fmt: skip
        return nn.functional.normalize(torch.from_numpy(vector[0]), dim=0)

    @cached_property
    def _doc2vec(self) -> Doc2Vec:
        model = Doc2Vec(**_DOC2VEC)
        model.build_vocab_from_freq(dict(enumerate(self.counts.tolist())))
        model.syn1neg = self.predictors[model.wv.index_to_key].numpy()
        return model
