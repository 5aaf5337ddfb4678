"""Run the torch network over many passages without paying for their padding."""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.training.default.batches import pad
from models.training.default.packing import Packing
from models.training.default.passage_attention import Outputs, PassageAttention
from models.training.loop import has_half_precision

_AT_ONCE = 64


def read(network: PassageAttention, tokens: Tensor, lengths: list[int]) -> Outputs:
    """Run the network over padded passages, one a row."""
    half = tokens.is_cuda or has_half_precision()
    packing = Packing(lengths, tokens.device)
    with torch.autocast(tokens.device.type, torch.bfloat16, enabled=half):
        outputs: Outputs = network(packing.pack(tokens), packing)
    return outputs


@torch.no_grad()
def features(network: PassageAttention, passages: Sequence[Sequence[int]]) -> Tensor:
    """Give each passage's features, of which the first is its attack logit."""
    device = network.attention.weight.device
    was_training = network.training
    network.eval()
    found = torch.empty(len(passages), network.tone.in_features)
    for start in range(0, len(passages), _AT_ONCE):
        rows = passages[start : start + _AT_ONCE]
        outputs = read(network, pad(rows, device), [len(row) for row in rows])
        found[start : start + _AT_ONCE] = outputs.features.float().cpu()
    network.train(was_training)
    return found
