"""The default network: one small encoder, shared by the attack and the trigger classifier.

It reads each passage alone, so that one counts the same wherever it stands. Each classifier
attends to the words of a passage here, and `Scorer` then attends to the passages of a comment.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AutoModel

from models.training.default.packing import Packing
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

TURNS = 3
LEVELS = 3
SIGNS = 3


class Outputs(NamedTuple):
    """The network's outputs have a row for each passage. All but `features` are logits."""

    attack: Tensor
    attack_words: Tensor  # the attention, for each token
    attack_types: Tensor
    grave: Tensor  # given that it is an attack
    friction: Tensor  # whether it heats an exchange; also the attention over passages
    trigger_words: Tensor
    trigger_types: Tensor
    # What it adds to the risk as the oldest, middle and newest turn. Over a comment's passages,
    # `tone` is weighted by length, and `heat` is weighted by the attention.
    tone: Tensor
    heat: Tensor
    levels: Tensor  # a side task: is it at least of level 1, 2, 3
    features: Tensor  # its SIGNS of hostility, then the mean states of every other layer


def _full_precision_attention(
    _layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **_: object
) -> tuple[Tensor, None]:
    """Attend in float32, since products this small take three times as long in half precision."""
    with torch.autocast(query.device.type, enabled=False):
        mixed = functional.scaled_dot_product_attention(
            query.float(), key.float(), value.float(), mask
        )
    return mixed.transpose(1, 2), None


AttentionInterface.register("full_precision", _full_precision_attention)


class PassageAttention(nn.Module):
    def __init__(self, encoder: str, revision: str = "main") -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder,
            revision=revision,
            add_pooling_layer=False,
            dtype=torch.float32,
            attn_implementation="full_precision",
            hidden_dropout_prob=0,  # which is slow, so whole words drop out instead
            attention_probs_dropout_prob=0,
        )
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)
        self.attention = nn.Linear(width, 2)
        self.attack = nn.Linear(width, 2 + len(ATTACK_TYPES) + LEVELS)
        self.trigger = nn.Linear(width, 1 + len(TRIGGER_TYPES))
        self.tone = nn.Linear(
            SIGNS + width * (self.encoder.config.num_hidden_layers // 2 + 1), TURNS
        )
        self.heat = nn.Linear(SIGNS, TURNS, bias=False)

    def forward(self, tokens: Tensor, packing: Packing | None = None) -> Outputs:
        """Read one passage, or many that `packing` has laid end to end in the rows of `tokens`."""
        placed = packing.encoder_arguments() if packing else {}
        layers = self.encoder(tokens, output_hidden_states=True, **placed).hidden_states
        states = layers[-1]
        words = self.attention(states).float()
        # Tuning on attacks wears a passage's general tone out of the last layer.
        if packing:
            states, words = packing.unpack(states), packing.unpack(words)
            words = words.masked_fill(~packing.real[..., None], -1e4)
            means = [packing.means(layer.detach()) for layer in layers[::-2]]
        else:
            means = [layer.mean(1) for layer in layers[::-2]]
        pooled = self.dropout(words.softmax(1).transpose(1, 2) @ states)
        attack, attack_types, grave, levels = (
            self.attack(pooled[:, 0]).float().split([1, len(ATTACK_TYPES), 1, LEVELS], 1)
        )
        friction, trigger_types = (
            self.trigger(pooled[:, 1]).float().split([1, len(TRIGGER_TYPES)], 1)
        )
        signs = torch.cat([attack, friction, friction.sigmoid()], 1)
        features = torch.cat([signs, *means], 1)
        return Outputs(
            attack[:, 0], words[..., 0], attack_types, grave[:, 0],
            friction[:, 0], words[..., 1], trigger_types,
            self.tone(features), self.heat(signs), levels, features,
        )  # fmt: skip
