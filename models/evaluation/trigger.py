"""Whether a detector tells exchanges that end in an attack from those that end in a delta."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from models.evaluation.attack import Measures
from models.evaluation.detector import Detector
from models.evaluation.metrics import accuracy, auc, best_cut, precision, resampled, share
from models.own_words import own_words
from models.scorer import Scorer
from models.training.corpus import Corpus, Exchange
from models.training.topics import with_topics

# Habernal et al. found 1,291 attacks after such exchanges in about 2 million comments. The
# second figure is the share of comments that close one, in the ordinary threads with parents.
ATTACKS_AFTER_EXCHANGES = 1291 / 2_000_000
EXCHANGES_PER_COMMENT = 0.25
_LOADED = ("racism", "rape", "Nazis", "slavery", "abortion", "blacks", "racist")
_LENGTH_TOLERANCE = 0.5  # in the logarithm of a turn's length, as a root mean square


def foresight(detector: Detector, test: Corpus, held_out: Corpus, cut: float | None) -> Measures:
    """A detector whose risk is no probability has its `cut` chosen on held-out exchanges."""
    cut = cut or best_cut(*map(detector.risks, _by_outcome(held_out.exchanges)))
    attacked, calm = map(detector.risks, _by_outcome(test.exchanges))
    yield "Accuracy", accuracy(cut, attacked, calm)
    yield "AUC", resampled(auc, attacked, calm)
    yield (
        "Accuracy, matched for length and depth",
        accuracy(cut, *map(detector.risks, matched(test.exchanges))),
    )


def warnings(scorer: Scorer, test: Corpus) -> Measures:
    def warned(exchanges: Sequence[Sequence[str]]) -> list[bool]:
        return [(s.risk or 0) >= scorer.card.warning_threshold for s in scorer.score(exchanges)]

    attacked, calm = _by_outcome(test.exchanges)
    harmless = [one.bodies for one in calm + test.ordinary_exchanges]
    caught, false = warned([one.bodies for one in attacked]), warned(harmless)
    yield "Default threshold: warned before an attack", share(caught)
    yield "Default threshold: other exchanges warned of", share(false)
    rate = ATTACKS_AFTER_EXCHANGES / EXCHANGES_PER_COMMENT
    yield "Warnings that precede a removed attack, at the real rate", precision(caught, false, rate)
    rng = random.Random(0)
    quiet = [bodies for bodies, hit in zip(harmless, false, strict=True) if not hit]
    swapped = [with_topics(bodies, [rng.choice(_LOADED)]) for bodies in quiet]
    yield "Warnings raised by a loaded topic word", share(warned(swapped))


def matched(exchanges: list[Exchange]) -> tuple[list[Exchange], list[Exchange]]:
    """Pairs of each outcome whose turns are of like length, both at top level or neither."""
    attacked, calm = _by_outcome(exchanges)
    shapes = [
        np.array(
            [
                [*np.log([len(own_words(b).text) + 20 for b in one.bodies]), 9 * one.top_level]
                for one in side
            ]
        )
        for side in (attacked, calm)
    ]
    distance = np.sqrt(((shapes[0][:, None] - shapes[1]) ** 2).sum(2) / 3)
    pairs = zip(*linear_sum_assignment(distance.clip(max=_LENGTH_TOLERANCE)), strict=True)
    close = [pair for pair in pairs if distance[pair] < _LENGTH_TOLERANCE]
    return [attacked[left] for left, _ in close], [calm[right] for _, right in close]


def _by_outcome(exchanges: list[Exchange]) -> tuple[list[Exchange], list[Exchange]]:
    return [one for one in exchanges if one.attacked], [
        one for one in exchanges if not one.attacked
    ]
