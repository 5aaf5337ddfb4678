"""A second opinion on a whole comment: a one-layer CNN over the screen's word vectors.

The encoder judges each passage alone, as the labelled spans taught it. This learns only from what
moderators removed, errs elsewhere, and so sorts the encoder's highest scores better.
"""

import torch
from torch import Tensor, nn

_FILTERS = 64  # of each kind
_SCALE = 0.1


class SecondOpinion(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(width, 2 * _FILTERS, 3, padding="same")

    def forward(self, vectors: Tensor, mask: Tensor | None = None) -> Tensor:
        """Give each passage's strongest cues for a removal, then those against.

        A comment has the strongest of its passages', and its logit is the difference of the sums.
        """
        cues: Tensor = self.filters(vectors.transpose(1, 2)).relu()
        if mask is not None:
            cues = cues * mask[:, None]
        return _SCALE * torch.unflatten(cues.amax(2), 1, (2, _FILTERS))
