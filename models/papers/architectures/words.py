"""What the papers' networks share: they read words, and give one logit for a text."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

Text = Sequence[str]
Inputs = tuple[Tensor, ...]

RESERVED = PADDING, UNKNOWN, TURN = "<padding>", "<unknown>", "<turn>"


class WordNetwork(nn.Module):
    """A subclass adds its layers, and changes these settings where it needs to."""

    epochs = 10
    learning_rate = 2e-3
    takes_vectors = True
    tunes_vectors = True  # unless they are pretrained
    vectors: Tensor

    def __init__(self, words: Sequence[str], width: int) -> None:
        """`words` are RESERVED and then the commonest first. `width` is that of their vectors."""
        super().__init__()
        self.words = words
        self.numbers = {word: number for number, word in enumerate(words)}
        self.register_buffer("vectors", torch.zeros(len(words), width, dtype=torch.float16))
        self.dropout = nn.Dropout(0.5)

    def study(self, texts: Sequence[Text], seed: int) -> None:
        """Learn, into buffers, whatever needs no labels."""

    def encode(self, text: Text) -> Inputs:
        """Make one text's part of each argument of `forward`."""
        return (torch.tensor(self.look_up(text) or [self.numbers[UNKNOWN]]),)

    def look_up(self, text: Text) -> list[int]:
        return [self.numbers.get(word.lower(), self.numbers[UNKNOWN]) for word in text]

    def embed(self, ids: Tensor) -> Tensor:
        """Padding is all zeros. So, while training, is a share of the words."""
        kept = nn.functional.dropout(torch.ones(*ids.shape, 1), 0.2, self.training)
        return nn.functional.embedding(ids, self.vectors, padding_idx=0).float() * kept

    def loss(self, inputs: Inputs, targets: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self(*inputs), targets)


def collate(encoded: Sequence[Inputs]) -> Inputs:
    return tuple(pad_sequence(list(part), batch_first=True) for part in zip(*encoded, strict=True))
