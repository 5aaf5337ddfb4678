"""How wrong the network is about a batch."""

import torch
from torch import Tensor
from torch.nn import functional

from models.data.marks import FRICTION, RUDE
from models.training.default.batches import UNKNOWN, Batch
from models.training.default.passage_attention import LEVELS, Outputs
from models.training.recipe import Recipe


def pooled_attack(out: Outputs, batch: Batch) -> Tensor:
    """Pool each bag's attack logit, as `Reader` pools a comment's."""
    mine = batch.bag == torch.arange(len(batch.bag_targets), device=batch.bag.device)[:, None]
    return out.attack.where(mine, -torch.inf).logsumexp(1) - batch.bag_dilutions


def loss(out: Outputs, batch: Batch, recipe: Recipe) -> Tensor:
    device = batch.tokens.device
    at_least = (batch.levels[:, None] > torch.arange(LEVELS, device=device)).float()
    lengths = torch.tensor(batch.lengths, device=device)

    def words(logits: Tensor, level: int) -> Tensor:
        """Supervise the attention, in the passages that have such a mark."""
        errors = _wrong(logits, (batch.token_levels >= level).float()).sum(1) / lengths
        return errors * (batch.levels >= level)

    def types(logits: Tensor, shares: Tensor) -> Tensor:
        return functional.cross_entropy(logits, shares, reduction="none")

    levels = _wrong(out.levels, at_least).sum(1) + _wrong(out.friction, at_least[:, 0])
    passages = (
        _wrong(out.attack, batch.targets)
        + recipe.levels_loss * levels * (batch.levels != UNKNOWN)
        + recipe.grave_loss * _wrong(out.grave, batch.graves)
        + recipe.words_loss * (words(out.attack_words, RUDE) + words(out.trigger_words, FRICTION))
        + recipe.types_loss * types(out.attack_types, batch.attack_types)
        + recipe.types_loss * types(out.trigger_types, batch.trigger_types)
    )
    bags = recipe.comment_loss * _wrong(pooled_attack(out, batch), batch.bag_targets)
    total = (batch.bag_weights[batch.bag] * passages).sum() + (batch.bag_weights * bags).sum()
    return total / recipe.batch_passages


def _wrong(logits: Tensor, targets: Tensor) -> Tensor:
    """Give the cross-entropy, and nothing where the target is NaN."""
    errors = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), reduction="none"
    )
    return errors * ~targets.isnan()
