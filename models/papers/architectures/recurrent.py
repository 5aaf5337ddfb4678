"""A bidirectional layer that padding does not disturb, without the slowness of packing."""

import torch
from torch import Tensor, nn


class Bidirectional(nn.Module):
    def __init__(self, cell: type[nn.LSTM] | type[nn.GRU], width: int, hidden: int) -> None:
        super().__init__()
        self.onward = cell(width, hidden, batch_first=True)
        self.backward = cell(width, hidden, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Both directions' states at each word."""
        rows = torch.arange(len(mask))[:, None]
        mirrored = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1])).clamp(min=0)
        backward = self.backward(inputs[rows, mirrored])[0][rows, mirrored]
        return torch.cat([self.onward(inputs)[0], backward], 2)


def last_states(states: Tensor, mask: Tensor) -> Tensor:
    """Give each direction's state when it has read the whole text."""
    onward, backward = states.chunk(2, dim=2)
    return torch.cat([onward[torch.arange(len(mask)), mask.sum(1) - 1], backward[:, 0]], 1)
