"""What the two models that tune a pretrained encoder share."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import transformers
from torch import nn

from models.errors import InputError
from models.training.recipe import Recipe

Network = TypeVar("Network", bound=nn.Module)


def pretrained(network: Callable[[str], Network], encoder: str) -> tuple[Network, Any]:
    """The network over that encoder, and its tokenizer."""
    transformers.logging.set_verbosity(logging.ERROR)
    try:
        return network(encoder), transformers.AutoTokenizer.from_pretrained(encoder)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {encoder}: {str(error).splitlines()[0]}") from error


def licence(encoder: str) -> dict[str, str]:
    return {encoder: "Apache-2.0" if encoder == Recipe.encoder else "not known"}


def tuned(network: nn.Module, rate: float, head_rate: float) -> list[dict[str, Any]]:
    """Parameter groups: the network's `encoder`, and the layers on top of it."""
    # Words that training never sees keep their place among those it does.
    network.get_submodule("encoder.embeddings.word_embeddings").requires_grad_(False)
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    encoder = [p for p in network.get_submodule("encoder").parameters() if p.requires_grad]
    return [{"params": encoder, "lr": rate}, {"params": heads, "lr": head_rate}]
