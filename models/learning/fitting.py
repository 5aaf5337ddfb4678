"""Fit an adapter: a linear correction of each passage's attack logit, over the encoder's features.

The encoder stays as it is, and the adapter pays for every change that it makes to the scores of
some anchor comments. So it moves where the verdicts say something new, and forgets little.
"""

import random
from collections.abc import Sequence
from math import log

import numpy as np

from models.data.marks import load_pairs
from models.learning import Lesson
from models.learning.encoded import Encoded, encode
from models.learning.phrases import Use, find_phrases
from models.serving.adapter import Adapter, finder
from models.serving.highlight import Floats
from models.serving.reader import Reader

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
    def __init__(self, reader: Reader, threshold: float) -> None:
        """Read the anchors, which are model-written pairs that ship with the package."""
        pairs = random.Random(0).sample(load_pairs(), _ANCHOR_PAIRS)
        bodies = [body for attack, _, twin in pairs for body in (attack, twin)]
        anchors = encode(reader, list(filter(reader.encoder.split, bodies)), "Anchors")
        features = np.concatenate([anchor.features for anchor in anchors]).astype(np.float64)
        moments = features.T @ features / len(features)
        self._prior = np.linalg.inv(_ANCHORING * moments + np.diag(_DECAY * features.var(0) + 1e-3))
        self.start = reader.adapter or Adapter(np.zeros(len(moments), np.float32), {})
        self._threshold = log(threshold / max(1 - threshold, 1e-9))

    def __call__(self, comments: Sequence[Encoded], lessons: Sequence[Lesson]) -> Adapter:
        """Correct the weights, and add phrases for the attacks that the old model misses."""
        attacks = [lesson.is_attack for lesson in lessons]
        kept = {
            phrase: boost
            for phrase, boost in self.start.phrases.items()
            if not _overruled(phrase, comments, attacks)
        }
        found = find_phrases(
            [
                Use(one, lesson.is_attack, lesson.group, self._threshold - one.logit(self.start))
                for one, lesson in zip(comments, lessons, strict=True)
            ]
        )
        return Adapter(self._weights(comments, attacks), found | kept)

    def _weights(self, comments: Sequence[Encoded], attacks: Sequence[bool]) -> Floats:
        """Fit a logistic regression from the adapter learnt so far, in its dual form."""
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
        return np.asarray(self.start.weights + pulls @ spread, np.float32)


def _overruled(phrase: str, comments: Sequence[Encoded], attacks: Sequence[bool]) -> bool:
    """Say whether people now call most uses of a learnt phrase no attack."""
    pattern = finder([phrase])
    both = zip(comments, attacks, strict=True)
    said = [attack for comment, attack in both if any(map(pattern.search, comment.texts))]
    return said.count(False) > said.count(True)
