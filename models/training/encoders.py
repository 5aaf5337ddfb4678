"""What the two models that tune a pretrained encoder share."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import transformers
from torch import nn

from models.errors import InputError
from models.training.recipe import ENCODER, REVISIONS

Network = TypeVar("Network", bound=nn.Module)


def pretrained(network: Callable[[str, str], Network], encoder: str) -> tuple[Network, Any]:
    """Build the network over that encoder, at its pinned revision, and load its tokenizer."""
    transformers.logging.set_verbosity(logging.ERROR)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(encoder, revision=revision(encoder))
        return network(encoder, revision(encoder)), tokenizer
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {encoder}: {str(error).splitlines()[0]}") from error


def revision(encoder: str) -> str:
    return REVISIONS.get(encoder, "main")


def licence(encoder: str) -> dict[str, str]:
    return {encoder: "Apache-2.0" if encoder == ENCODER else "not known"}


def tuned(network: nn.Module, rate: float, head_rate: float) -> list[dict[str, Any]]:
    """Group the parameters: the network's `encoder`, and the layers on top of it."""
    # Words that training never sees keep their place among those it does.
    network.get_submodule("encoder.embeddings.word_embeddings").requires_grad_(False)
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    encoder = [p for p in network.get_submodule("encoder").parameters() if p.requires_grad]
    return [{"params": encoder, "lr": rate}, {"params": heads, "lr": head_rate}]
