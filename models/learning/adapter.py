"""Fit an adapter: a linear correction of each passage's attack logit, over the encoder's features.

The encoder stays as it is, and the adapter pays for every change that it makes to the scores of
some anchor comments. So it moves where the verdicts say something new, and forgets little.
"""

import random
from collections.abc import Sequence

import numpy as np

from models.data.marks import load_pairs
from models.learning.encoded import Encoded, encode
from models.serving.highlight import Floats
from models.serving.networks import Networks

_ANCHOR_PAIRS = 1000
_ANCHORING = 100.0  # on the mean squared change of the anchors' logits
_DECAY = 1000.0  # on the weights, each in units of its feature's spread
# Verdicts follow scores only loosely, so one that disagrees with a sure score moves it little.
_SLOPE = 0.3
# An intercept, which is not kept, takes up how many of the verdicts are attacks. That says which
# comments people looked at, and nothing about attacks.
_INTERCEPT_VARIANCE = 100.0
_NEWTON_STEPS = 6


class Fitter:
    def __init__(self, networks: Networks) -> None:
        """The anchors are model-written training pairs, which ship with the package."""
        pairs = random.Random(0).sample(load_pairs(), _ANCHOR_PAIRS)
        bodies = [body for attack, _, twin in pairs for body in (attack, twin)]
        anchors = encode(networks, list(filter(networks.split, bodies)), "Anchors")
        features = np.concatenate([anchor.features for anchor in anchors]).astype(np.float64)
        moments = features.T @ features / len(features)
        self._prior = np.linalg.inv(_ANCHORING * moments + np.diag(_DECAY * features.var(0) + 1e-3))
        known = networks.adapter
        self.start = np.zeros(len(moments), np.float32) if known is None else known

    def __call__(self, comments: Sequence[Encoded], attacks: Sequence[bool]) -> Floats:
        """Logistic regression from the adapter learnt so far, solved in its dual form."""
        logits = np.array([comment.logit(self.start) for comment in comments])
        features = np.array([comment.attended(self.start) for comment in comments])
        offsets = _SLOPE * (logits - logits.mean())
        design = _SLOPE * (features - features.mean(0))
        spread = design @ self._prior
        kernel = spread @ design.T + _INTERCEPT_VARIANCE
        pulls = np.zeros(len(comments))
        for _ in range(_NEWTON_STEPS):
            moved = kernel @ pulls
            chances = 1 / (1 + np.exp(-offsets - moved))
            doubts = chances * (1 - chances) + 1e-6
            wanted = moved + (np.array(attacks) - chances) / doubts
            pulls = np.linalg.solve(kernel + np.diag(1 / doubts), wanted)
        return np.asarray(self.start + pulls @ spread, np.float32)
