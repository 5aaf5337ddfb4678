"""Run the torch network over many passages without paying for their padding."""

from bisect import bisect
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from models.training.default.batches import pad
from models.training.default.passage_attention import Outputs, PassageAttention

_SLACK = 1.6  # how much longer than the shortest the passages of one call may be
_AT_ONCE = 128


def read(network: PassageAttention, tokens: Tensor, lengths: list[int]) -> Outputs:
    """`tokens` holds padded passages, the shortest first."""
    count, longest = tokens.shape
    # Half precision is three times as fast where the hardware has it, and far slower elsewhere.
    half = tokens.is_cuda or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    real = torch.tensor(lengths, device=tokens.device)[:, None]
    parts = []
    start = 0
    with torch.autocast(tokens.device.type, torch.bfloat16, enabled=half):
        while start < count:
            end = count if tokens.is_cuda else bisect(lengths, max(12, _SLACK * lengths[start]))
            width = lengths[end - 1]
            mask = torch.arange(width, device=tokens.device) < real[start:end]
            part: Outputs = network(tokens[start:end, :width], mask)
            padding = (0, longest - width)
            parts.append(
                part._replace(
                    attack_words=functional.pad(part.attack_words, padding, value=-1e4),
                    trigger_words=functional.pad(part.trigger_words, padding, value=-1e4),
                )
            )
            start = end
    return Outputs(*map(torch.cat, zip(*parts, strict=True)))


@torch.no_grad()
def features(network: PassageAttention, passages: Sequence[Sequence[int]]) -> Tensor:
    """Those of each passage, in the order given. The first is its attack logit."""
    device = network.attention.weight.device
    was_training = network.training
    network.eval()
    order = sorted(range(len(passages)), key=lambda index: len(passages[index]))
    found = torch.empty(len(passages), network.tone.in_features)
    for start in range(0, len(order), _AT_ONCE):
        rows = [passages[index] for index in order[start : start + _AT_ONCE]]
        outputs = read(network, pad(rows, device), [len(row) for row in rows])
        found[order[start : start + _AT_ONCE]] = outputs.features.float().cpu()
    network.train(was_training)
    return found
