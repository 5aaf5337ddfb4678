"""Lay passages end to end in rows of one width, each blind to the others.

Nothing is spent on padding, and the processor's kernels are built for a few shapes only.
"""

import torch
from torch import Tensor

from models.text.passages import MAX_TOKENS


class Packing:
    def __init__(self, lengths: list[int], device: torch.device) -> None:
        used: list[int] = []
        starts = [0] * len(lengths)
        for number in sorted(range(len(lengths)), key=lambda number: -lengths[number]):
            fitting = (row for row, full in enumerate(used) if full + lengths[number] <= MAX_TOKENS)
            if (row := next(fitting, len(used))) == len(used):
                used.append(0)
            starts[number] = row * MAX_TOKENS + used[row]
            used[row] += lengths[number]
        self._rows = len(used)
        self._positions = torch.arange(max(lengths), device=device)
        self.real = self._positions < torch.tensor(lengths, device=device)[:, None]
        self._places = (torch.tensor(starts, device=device)[:, None] + self._positions) * self.real
        self._owners = self.pack(1 + torch.arange(len(lengths), device=device)[:, None])

    def pack(self, values: Tensor) -> Tensor:
        """Move values from a padded row for each passage into the shared rows."""
        rows = values.new_zeros(self._rows * MAX_TOKENS)
        rows[self._places[self.real]] = values.expand_as(self.real)[self.real]
        return rows.view(self._rows, MAX_TOKENS)

    def unpack(self, states: Tensor) -> Tensor:
        """Move states back into a row for each passage. Its padding holds anything."""
        return torch.nn.functional.embedding(self._places, states.flatten(0, 1))

    def means(self, states: Tensor) -> Tensor:
        sums = states.new_zeros(len(self.real) + 1, states.shape[2])
        sums.index_add_(0, self._owners.flatten(), states.flatten(0, 1))
        return sums[1:] / self.real.sum(1, keepdim=True)

    def encoder_arguments(self) -> dict[str, Tensor]:
        apart = self._owners[:, None, :, None] != self._owners[:, None, None, :]
        return {"position_ids": self.pack(self._positions), "attention_mask": -1e4 * apart}
