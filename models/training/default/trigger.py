"""Fit the trigger classifier on the trained encoder, which stays as it is.

There are too few exchanges to tune an encoder on: it learns their topics by heart.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from models.data.corpus import Corpus, Exchange
from models.data.marks import load_moods
from models.text.passages import Splitter
from models.training.default.passage_attention import SIGNS, TURNS, PassageAttention
from models.training.default.reading import features
from models.training.default.topics import topics, with_topics
from models.training.recipe import TriggerRecipe


def fit_trigger(
    network: PassageAttention, training: Corpus, split: Splitter, recipe: TriggerRecipe, seed: int
) -> None:
    """Set its weights. The moderators' exchanges are read again with other topic words."""
    rng = random.Random(seed)
    own = [one.bodies for one in training.exchanges]
    swapped = [with_topics(bodies, topics(rng.choice(own))) for bodies in own]
    real = real_examples(training, recipe, rng)
    pooled = pool_turns(network, swapped + own + [one.bodies for one in real], split)
    targets = torch.tensor([float(one.attacked) for one in training.exchanges + real])
    tone, heat, bias = solve(pooled[len(own) :], pooled[: len(own)], targets, recipe)
    with torch.no_grad():
        network.tone.weight.copy_(tone)
        network.tone.bias.fill_(bias / TURNS)
        network.heat.weight.copy_(heat)


def real_examples(training: Corpus, recipe: TriggerRecipe, rng: random.Random) -> list[Exchange]:
    """Take exchanges from real traffic, where a quarrel counts as one that an attack follows."""
    moods = load_moods()
    rest = [one for one in training.advice_exchanges if one.turns[2].id not in moods]
    labelled = [one for one in training.advice_exchanges if one.turns[2].id in moods]
    chosen = rng.sample(rest, min(len(rest), recipe.unlabelled_exchanges))
    return [
        replace(one, attacked=moods.get(one.turns[2].id) == "quarrel")
        for one in training.ordinary_exchanges + labelled + chosen
    ]


def pool_turns(
    network: PassageAttention, exchanges: Sequence[Sequence[str]], split: Splitter
) -> Tensor:
    """Give each turn's signs under the attention, then its mean features, as `Reader` does."""
    numbers: dict[tuple[int, ...], int] = {}
    turns = [
        [numbers.setdefault(tuple(passage.ids), len(numbers)) for passage in split(body)]
        for bodies in exchanges
        for body in bodies
    ]
    table = features(network, list(numbers))
    lengths = torch.tensor([float(len(ids)) for ids in numbers])
    pooled = torch.zeros(len(turns), SIGNS + table.shape[1])
    for into, turn in zip(pooled, turns, strict=True):
        if turn:
            rows, shares = table[turn], lengths[turn] / lengths[turn].sum()
            into.copy_(torch.cat([rows[:, 1].softmax(0) @ rows[:, :SIGNS], shares @ rows]))
    return pooled.reshape(len(exchanges), TURNS, -1)


def solve(
    own: Tensor, swapped: Tensor, attacked: Tensor, recipe: TriggerRecipe
) -> tuple[Tensor, Tensor, float]:
    """Fit a logistic regression. `swapped` are the first of `own`, with other topics."""
    centre, scale = own.mean(0), own.std((0, 1)) + 1e-6
    signs = torch.zeros(TURNS, 2 * SIGNS, requires_grad=True)
    state = torch.zeros(own.shape[2] - 2 * SIGNS, requires_grad=True)
    bias = torch.zeros((), requires_grad=True)
    balance = torch.where(torch.arange(len(own)) < len(swapped), 1.0, recipe.real_weight)

    def weights() -> Tensor:
        return torch.cat([signs, torch.tensor(recipe.turn_shares)[:, None] * state / 2], 1) / scale

    def objective() -> float:
        optimizer.zero_grad()
        logits = ((own - centre) * weights()).sum((1, 2)) + bias
        total = (
            functional.binary_cross_entropy_with_logits(logits, attacked, balance, reduction="sum")
            + recipe.topic_penalty
            * ((swapped - own[: len(swapped)]) * weights()).sum((1, 2)).square().sum()
            + recipe.state_decay * state.square().sum()
            + recipe.sign_decay * signs.square().sum()
        )
        torch.autograd.backward(total)
        return total.item()

    optimizer = torch.optim.LBFGS([signs, state, bias], max_iter=300, line_search_fn="strong_wolfe")
    optimizer.step(objective)  # type: ignore[no-untyped-call]
    found = weights().detach()
    return found[:, SIGNS:], found[:, :SIGNS], bias.item() - (centre * found).sum().item()
