"""The default network: one small encoder, shared by the attack and the trigger classifier.

It reads each sentence alone, so a sentence counts the same wherever it stands. Each classifier
attends to the words of a sentence, then to the sentences of a comment.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from models.typology import ATTACK_TYPES, TRIGGER_TYPES

TURNS = 3
LEVELS = 3


class Outputs(NamedTuple):
    """Logits, one row a sentence."""

    attack: Tensor
    attack_words: Tensor  # attention, for each token
    attack_types: Tensor
    friction: Tensor  # whether the sentence heats an exchange; also the attention over sentences
    trigger_words: Tensor
    trigger_types: Tensor
    heat: Tensor  # what it adds to the risk as the oldest, middle and newest turn
    levels: Tensor  # a side task: is it at least of level 1, 2, 3


class SentenceAttention(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder, add_pooling_layer=False, dtype=torch.float32
        )
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)
        self.attention = nn.Linear(width, 2)
        self.attack = nn.Linear(width, 1 + len(ATTACK_TYPES) + LEVELS)
        self.trigger = nn.Linear(width, 1 + len(TRIGGER_TYPES) + TURNS)

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Outputs:
        states = self.encoder(tokens, attention_mask=mask).last_hidden_state
        words = self.attention(states).float()
        if mask is not None:
            words = words.masked_fill(~mask[..., None], -1e4)
        pooled = self.dropout(words.softmax(1).transpose(1, 2) @ states)
        attack, attack_types, levels = (
            self.attack(pooled[:, 0]).float().split([1, len(ATTACK_TYPES), LEVELS], 1)
        )
        friction, trigger_types, heat = (
            self.trigger(pooled[:, 1]).float().split([1, len(TRIGGER_TYPES), TURNS], 1)
        )
        return Outputs(
            attack[:, 0], words[..., 0], attack_types,
            friction[:, 0], words[..., 1], trigger_types,
            heat, levels,
        )  # fmt: skip


def attend(logits: Tensor, comment: Tensor, comments: int) -> tuple[Tensor, Tensor]:
    """A softmax over each comment's sentences, and each comment's log-sum-exp."""
    top = logits.new_full((comments,), -torch.inf).scatter_reduce(
        0, comment, logits.detach(), "amax"
    )
    weights = (logits - top[comment]).exp()
    totals = torch.zeros_like(top).index_add(0, comment, weights)
    return weights / totals[comment], top + totals.log()
