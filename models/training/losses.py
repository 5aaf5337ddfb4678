"""Run the network on a batch and say how wrong it is."""

import torch
from torch import Tensor
from torch.nn import functional

from models.architectures.sentence_attention import LEVELS, Outputs, SentenceAttention, attend
from models.scorer import SHARPNESS
from models.training.batches import UNKNOWN, Batch
from models.training.marks import FRICTION, RUDE
from models.training.recipe import Recipe


def read(network: SentenceAttention, batch: Batch, tokens: Tensor) -> Outputs:
    """On a CPU, padding costs as much as words, so sentences of like length go together."""
    count, longest = tokens.shape
    step = count if tokens.is_cuda else 48
    lengths = torch.tensor(batch.lengths, device=tokens.device)
    parts = []
    for start in range(0, count, step):
        end = min(start + step, count)
        width = batch.lengths[end - 1]
        mask = torch.arange(width, device=tokens.device) < lengths[start:end, None]
        part: Outputs = network(tokens[start:end, :width], mask)
        padding = (0, longest - width)
        parts.append(
            part._replace(
                attack_words=functional.pad(part.attack_words, padding, value=-1e4),
                trigger_words=functional.pad(part.trigger_words, padding, value=-1e4),
            )
        )
    return Outputs(*map(torch.cat, zip(*parts, strict=True)))


def pool(out: Outputs, batch: Batch) -> tuple[Tensor, Tensor]:
    """The logit of each text's attack score and of each exchange's risk, as `Scorer` has them."""
    texts = len(batch.text_targets)
    _, attack = attend(out.attack * SHARPNESS, batch.text, texts)
    weights, _ = attend(out.friction, batch.text, texts)
    heat = out.heat.new_zeros(texts, 3).index_add(0, batch.text, weights[:, None] * out.heat)
    return (attack / SHARPNESS).clamp(min=-30), heat.gather(0, batch.turns).sum(1)


def loss(out: Outputs, batch: Batch, recipe: Recipe) -> Tensor:
    attack, risk = pool(out, batch)
    weight = batch.text_weights[batch.text]
    marked = batch.levels != UNKNOWN
    at_least = batch.levels[:, None] > torch.arange(LEVELS, device=weight.device)
    lengths = torch.tensor(batch.lengths, device=weight.device)

    def words(logits: Tensor, level: int) -> Tensor:
        errors = _wrong(logits, (batch.token_levels >= level).float()).sum(1) / lengths
        return errors * (batch.levels >= level)

    def types(logits: Tensor, shares: Tensor) -> Tensor:
        return functional.cross_entropy(logits, shares, reduction="none")

    levels = _wrong(out.levels, at_least.float()).sum(1) + _wrong(
        out.friction, at_least[:, 0].float()
    )
    sentences = (
        _wrong(out.attack, batch.targets)
        + recipe.levels_loss * levels * marked
        + recipe.words_loss * (words(out.attack_words, RUDE) + words(out.trigger_words, FRICTION))
        + recipe.types_loss * types(out.attack_types, batch.attack_types)
        + recipe.types_loss * types(out.trigger_types, batch.trigger_types)
    )
    total = (
        (weight * sentences).sum()
        + recipe.comment_loss * (batch.text_weights * _wrong(attack, batch.text_targets)).sum()
        + recipe.trigger_loss * _wrong(risk, batch.attacked).sum()
    )
    return total / recipe.batch_sentences


def _wrong(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, and nothing where the target is NaN."""
    errors = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), reduction="none"
    )
    return errors * ~targets.isnan()
