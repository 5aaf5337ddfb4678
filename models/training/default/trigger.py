"""Fit the trigger classifier on the trained encoder, which stays as it is.

There are too few exchanges to tune an encoder on: it learns their topics by heart.
"""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from models.data.corpus import Exchange
from models.text.passages import Splitter
from models.training.default.passage_attention import SIGNS, TURNS, PassageAttention
from models.training.default.reading import features
from models.training.default.topics import topics, with_topics
from models.training.recipe import Recipe

_TURN_SHARES = (1.0, 1.0, 1.5)  # the turns share their weights on the mean state
_SIGN_DECAY = 5.0


def fit_trigger(
    network: PassageAttention, exchanges: list[Exchange], split: Splitter, recipe: Recipe
) -> None:
    """Each exchange is also read with another's topic words, which should change nothing."""
    rng = random.Random(recipe.seed)
    own = [one.bodies for one in exchanges]
    swapped = [with_topics(bodies, topics(rng.choice(own))) for bodies in own]
    pooled = pool_turns(network, own + swapped, split)
    attacked = torch.tensor([float(one.attacked) for one in exchanges])
    tone, heat, bias = solve(pooled[: len(own)], pooled[len(own) :], attacked, recipe)
    with torch.no_grad():
        network.tone.weight.copy_(tone)
        network.tone.bias.fill_(bias / TURNS)
        network.heat.weight.copy_(heat)


def pool_turns(
    network: PassageAttention, exchanges: Sequence[Sequence[str]], split: Splitter
) -> Tensor:
    """For each turn: its signs under the attention, then its mean features, as `Scorer` pools."""
    numbers: dict[tuple[int, ...], int] = {}
    turns = [
        [numbers.setdefault(tuple(passage.tokens.ids), len(numbers)) for passage in split(body)]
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
    own: Tensor, swapped: Tensor, attacked: Tensor, recipe: Recipe
) -> tuple[Tensor, Tensor, float]:
    """Logistic regression with the outcomes weighted alike, so that a risk of 0.5 is even odds."""
    centre, scale = own.mean(0), own.std((0, 1)) + 1e-6
    signs = torch.zeros(TURNS, 2 * SIGNS, requires_grad=True)
    state = torch.zeros(own.shape[2] - 2 * SIGNS, requires_grad=True)
    bias = torch.zeros((), requires_grad=True)
    balance = 0.5 / attacked.mean().where(attacked == 1, 1 - attacked.mean())

    def weights() -> Tensor:
        return torch.cat([signs, torch.tensor(_TURN_SHARES)[:, None] * state / 2], 1) / scale

    def objective() -> float:
        optimizer.zero_grad()
        logits = ((own - centre) * weights()).sum((1, 2)) + bias
        total = (
            functional.binary_cross_entropy_with_logits(logits, attacked, balance, reduction="sum")
            + recipe.topic_penalty * ((swapped - own) * weights()).sum((1, 2)).square().sum()
            + recipe.trigger_decay * state.square().sum()
            + _SIGN_DECAY * signs.square().sum()
        )
        torch.autograd.backward(total)
        return total.item()

    optimizer = torch.optim.LBFGS([signs, state, bias], max_iter=300, line_search_fn="strong_wolfe")
    optimizer.step(objective)  # type: ignore[no-untyped-call]
    found = weights().detach()
    return found[:, SIGNS:], found[:, :SIGNS], bias.item() - (centre * found).sum().item()
