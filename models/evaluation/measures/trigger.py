"""Whether a detector tells exchanges that end in an attack from those that end in a delta."""

import random
from collections.abc import Sequence

import msgspec
import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from models.auc import auc
from models.data.corpus import Corpus, Exchange, Row
from models.data.data_folder import read_extra
from models.evaluation.detector import Detector
from models.evaluation.measures.attack import MOST_PAIRS, at_most
from models.evaluation.metrics import (
    Figure,
    Measures,
    accuracy,
    best_cut,
    change,
    resampled,
    share,
)
from models.serving.scores import Rating, Scoring
from models.text.own_words import own_words
from models.training.default.topics import with_topics
from models.training.thresholds import logits

# Habernal et al. found 1,291 attacks after such exchanges in about 2 million comments. The
# second figure is the share of comments that close one, in the ordinary threads with parents.
ATTACKS_AFTER_EXCHANGES = 1291 / 2_000_000
EXCHANGES_PER_COMMENT = 0.25
TRIGGER_RATE = ATTACKS_AFTER_EXCHANGES / EXCHANGES_PER_COMMENT
_FOLDS = 5
_LOADED = ("racism", "rape", "Nazis", "slavery", "abortion", "blacks", "racist")
_LENGTH_TOLERANCE = 0.5  # in the logarithm of a turn's length, as a root mean square
AWRY = "cga-cmv-valid-chains"


class _Chain(msgspec.Struct):
    context: list[str]
    derails: bool


def even_cut(detector: Detector, held_out: Corpus) -> float:
    """Choose the risk that parts the two outcomes best among held-out exchanges."""
    return detector.even_risk or best_cut(*map(detector.risks, by_outcome(held_out.exchanges)))


def foresight(detector: Detector, test: Corpus, held_out: Corpus) -> Measures:
    cut = even_cut(detector, held_out)
    attacked, calm = map(detector.risks, by_outcome(test.exchanges))
    yield "Accuracy", accuracy(cut, attacked, calm)
    yield "AUC", resampled(auc, attacked, calm)
    yield (
        "Accuracy, matched for length and depth",
        accuracy(cut, *map(detector.risks, matched(test.exchanges))),
    )


def gone_awry(detector: Detector, corpus: Corpus) -> Measures:
    """Test on Conversations Gone Awry, whose exchanges are matched within a submission."""
    chains = [one for one in read_extra(corpus.extra, AWRY, _Chain) if len(one.context) >= 3]
    exchanges = [
        Exchange.of([Row("", "", body) for body in one.context[-3:]], one.derails) for one in chains
    ]
    yield (
        "AUC, by the last three turns",
        resampled(auc, *map(detector.risks, by_outcome(exchanges))),
    )


def warnings(scorer: Scoring, test: Corpus) -> Measures:
    def warned(exchanges: Sequence[Sequence[str]]) -> list[bool]:
        found = scorer.score(exchanges, trigger_from=1)
        return [(one.risk or 0) >= scorer.card.warning_threshold for one in found]

    attacked, calm = by_outcome(test.exchanges)
    harmless = [one.bodies for one in calm]
    caught, false = warned([one.bodies for one in attacked]), warned(harmless)
    yield "Default threshold: warned before an attack", share(caught)
    yield "Default threshold: warned before a delta", share(false)
    rng = random.Random(0)
    quiet = [bodies for bodies, hit in zip(harmless, false, strict=True) if not hit]
    swapped = [with_topics(bodies, [rng.choice(_LOADED)]) for bodies in quiet]
    yield "Warnings raised by a loaded topic word", share(warned(swapped))


def gain_from_ratings(detector: Detector, rater: Rating, corpus: Corpus) -> Figure | None:
    """Measure the AUC that a title's ratings add to the risk, by cross-validation."""
    titles = {one.link_id: one.title for one in corpus.titles}
    sides = by_outcome([one for one in corpus.exchanges if one.turns[0].link_id in titles])
    if min(len({one.turns[0].link_id for one in side}) for side in sides) < 2 * _FOLDS:
        return None
    exchanges = sides[0] + sides[1]
    links = [one.turns[0].link_id for one in exchanges]
    ratings = map(msgspec.structs.astuple, rater.rate([titles[link] for link in links]))
    inputs = np.column_stack([logits(detector.risks(exchanges)), list(ratings)])
    attacked = [one.attacked for one in exchanges]
    rated, plain = (
        cross_val_predict(
            LogisticRegression(),
            columns,
            attacked,
            groups=links,
            cv=GroupKFold(_FOLDS),
            method="decision_function",
        )
        for columns in (inputs, inputs[:, :1])
    )
    count = len(sides[0])
    return change(auc, (plain[:count], plain[count:]), (rated[:count], rated[count:]))


def matched(exchanges: list[Exchange]) -> tuple[list[Exchange], list[Exchange]]:
    """Pair exchanges of each outcome whose turns are alike in length and in depth."""
    attacked, calm = (at_most(MOST_PAIRS, side) for side in by_outcome(exchanges))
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


def by_outcome(exchanges: list[Exchange]) -> tuple[list[Exchange], list[Exchange]]:
    return [one for one in exchanges if one.attacked], [
        one for one in exchanges if not one.attacked
    ]
