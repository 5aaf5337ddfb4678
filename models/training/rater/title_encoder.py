"""The default rater: a small encoder, whose mean state gives both ratings of a title."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from models.serving.folder import RATINGS


class TitleEncoder(nn.Module):
    def __init__(self, encoder: str, revision: str = "main") -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder,
            revision=revision,
            add_pooling_layer=False,
            dtype=torch.float32,
            attn_implementation="eager",
        )
        self.ratings = nn.Linear(self.encoder.config.hidden_size, len(RATINGS))

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.encoder(tokens, attention_mask=mask).last_hidden_state
        if mask is None:
            mean = states.mean(1)
        else:
            mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return 2 * torch.sigmoid(self.ratings(mean))
