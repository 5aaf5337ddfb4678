"""The one path from text to scores."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from math import exp, log
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from models.serving.folder import LOWEST_THRESHOLD, SHIPPED, Card, read_card
from models.serving.highlight import Floats, highlight, likely_types
from models.serving.networks import Networks
from models.serving.scores import Scores, Span
from models.text.surrogates import mended
from models.typology import ATTACK_TYPES, GRAVE_TYPES, TRIGGER_TYPES

_REMEMBERED = 6_000  # comments, about a day of r/changemyview
_MOST_THREADS = 8
_OPINION_WEIGHT = 0.5
_MILDEST_OPINION = -1.0  # so that padding cannot hide a plain attack


@dataclass(frozen=True, slots=True)
class _Reading:
    """All that either classifier needs from one comment, so that it is encoded once."""

    attack: float = 0.0
    spans: tuple[Span, ...] = ()
    heat: Sequence[float] = (0.0, 0.0, 0.0)
    friction: float = -np.inf
    trigger: Span | None = None


class Scorer:
    def __init__(
        self, folder: Path = SHIPPED, card: Card | None = None, *, screened: bool = True
    ) -> None:
        self.card = card or read_card(folder)
        self.networks = Networks(folder, screened=screened)
        self._readings: LRUCache[bytes, _Reading] = LRUCache(_REMEMBERED)
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))

    def score(self, chains: Sequence[Sequence[str]]) -> list[Scores]:
        """Score the last body of each chain, which is one comment or three turns, oldest first."""
        keys = {body: _key(body) for chain in chains for body in chain}
        known = {body: self._readings[key] for body, key in keys.items() if key in self._readings}
        new = sorted(keys.keys() - known.keys(), key=len, reverse=True)
        for body, reading in zip(new, self._threads.map(self._read, new), strict=True):
            known[body] = self._readings[keys[body]] = reading
        return [_combine([known[body] for body in chain]) for chain in chains]

    def _read(self, body: str) -> _Reading:
        passages = self.networks.split(body)
        if not passages:
            return _Reading()
        logits, cues = zip(*(self.networks.read(one.tokens.ids) for one in passages), strict=True)
        attack, attack_words, attack_types, friction, trigger_words, trigger_types, tone, heat = (
            zip(*logits, strict=True)
        )

        weights, pooled = _attend(np.array(attack))
        lengths = [len(passage.tokens) for passage in passages]
        shift = context(sum(lengths), cues)
        score = _sigmoid(pooled + shift)
        spans: list[Span] = []
        if score >= LOWEST_THRESHOLD:
            for at in np.argsort(-weights, kind="stable"):
                if spans and _sigmoid(attack[at] + shift) < self.card.attack_threshold / 2:
                    break
                types = likely_types(list(ATTACK_TYPES)[: len(attack_types[at])], attack_types[at])
                found = highlight(body, passages[at], attack_words[at], float(weights[at]), types)
                # The windows of a long sentence overlap.
                spans += [
                    a for a in found if all(a.end <= b.start or b.end <= a.start for b in spans)
                ]
            spans.sort(key=lambda span: -span.weight)

        weights, _ = _attend(np.array(friction))
        at = weights.argmax()
        types = likely_types(TRIGGER_TYPES, trigger_types[at])
        trigger = highlight(body, passages[at], trigger_words[at], float(weights[at]), types)[0]
        by_turn = np.average(tone, 0, lengths) + weights @ heat
        return _Reading(score, tuple(spans), by_turn.tolist(), float(friction[at]), trigger)


def context(tokens: int, cues: Sequence[Floats]) -> float:
    """What the comment as a whole adds to its passages' attack logits."""
    pro, contra = np.max(cues, 0).sum(1).tolist()
    opinion: float = max(pro - contra, _MILDEST_OPINION)
    return _OPINION_WEIGHT * opinion - dilution(tokens)


def dilution(tokens: int) -> float:
    """What a comment's length takes off its attack logit.

    Every passage is one more chance of a false alarm, and moderators do leave a sharp remark
    standing in a long argument. It is capped, so that padding cannot hide a plain attack.
    """
    return 0.6 * log((min(tokens, 300) + 20) / 120)


def _combine(turns: list[_Reading]) -> Scores:
    newest = turns[-1]
    grave = any(span.types[0] in GRAVE_TYPES for span in newest.spans)
    if len(turns) < 3:
        return Scores(newest.attack, newest.spans, grave=grave)
    risk = _sigmoid(sum(turn.heat[place] for place, turn in enumerate(turns)))
    hottest = max((2, 1, 0), key=lambda place: turns[place].friction)
    return Scores(newest.attack, newest.spans, risk, turns[hottest].trigger, hottest, grave)


def _attend(logits: Floats) -> tuple[Floats, float]:
    """The softmax and the log-sum-exp."""
    weights = np.exp(logits - logits.max())
    return weights / weights.sum(), float(logits.max()) + log(weights.sum())


def _sigmoid(logit: float) -> float:
    return 1 / (1 + exp(-logit))


def _key(body: str) -> bytes:
    return blake2b(mended(body).encode(), digest_size=16).digest()
