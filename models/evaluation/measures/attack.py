"""How many attacks a detector catches, and at what cost in false reports."""

import random
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfVectorizer

from models.auc import auc
from models.data import behaviour
from models.data.corpus import Corpus, Row
from models.evaluation.detector import Detector
from models.evaluation.metrics import (
    Measures,
    accuracy,
    best_cut,
    recall_at,
    resampled,
    share,
)
from models.serving.scores import Scoring
from models.text.own_words import own_words

ATTACK_RATE = 1 / 500  # removed attacks among r/changemyview's comments (Habernal et al.)
_CALM_TEXT = 2000
MOST_PAIRS = 2000  # pairing compares all with all, so a larger set is sampled
T = TypeVar("T")


def catch(detector: Detector, test: Corpus, held_out: Corpus) -> Measures:
    attacks, calm, heated = (detector.of(test.groups[g]) for g in ("attack", "calm", "heated"))
    yield "AUC against calm", resampled(auc, attacks, calm)
    yield "Recall with 1% of calm flagged", resampled(recall_at(0.01), attacks, calm)
    if len(heated) > 1:
        yield "AUC against heated", resampled(auc, attacks, heated)
    cut = even_cut(detector, held_out)
    yield (
        "Accuracy, each attack with its most similar calm",
        accuracy(cut, *map(detector.of, paired(test))),
    )

    yield "Default threshold: recall", share([score >= detector.threshold for score in attacks])
    yield "Default threshold: calm reported", share([score >= detector.threshold for score in calm])


def even_cut(detector: Detector, held_out: Corpus) -> float:
    """Choose where to draw the line when attacks are half of the comments."""
    return best_cut(*map(detector.of, paired(held_out)))


def at_most(count: int, items: list[T]) -> list[T]:
    return items if len(items) <= count else random.Random(0).sample(items, count)


def paired(corpus: Corpus) -> tuple[list[Row], list[Row]]:
    """Pair each attack with a calm comment of its own, alike in words and in length."""
    attacks = at_most(MOST_PAIRS, corpus.groups["attack"])
    calm = at_most(5 * MOST_PAIRS, corpus.groups["calm"])
    texts = [own_words(row.body).text for row in attacks + calm]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    count = len(attacks)
    lengths = np.log([len(text) + 1 for text in texts])
    alike = (vectors[:count] @ vectors[count:].T).toarray()
    alike *= np.exp(-abs(lengths[:count, None] - lengths[count:]))
    left, right = linear_sum_assignment(alike, maximize=True)
    return [attacks[index] for index in left], [calm[index] for index in right]


def position(detector: Detector, test: Corpus) -> Measures:
    for place, bodies in placed(test).items():
        yield f"Recall, attack {place} in calm text", share(detector.reports(bodies))


def placed(test: Corpus) -> dict[str, list[str]]:
    """Put each attack among the same calm paragraphs at each place."""
    rng = random.Random(0)
    rows = test.groups["calm"]
    lines = (line for row in rows for line in own_words(row.body).text.splitlines())
    paragraphs = [line for line in lines if 100 < len(line) < 500] or [row.body for row in rows]
    texts: dict[str, list[str]] = {"first": [], "in the middle": [], "last": []}
    for attack in test.groups["attack"]:
        calm: list[str] = []
        while sum(map(len, calm)) < _CALM_TEXT:
            calm.append(rng.choice(paragraphs))
        for place, at in zip(texts, (0, len(calm) // 2, len(calm)), strict=True):
            texts[place].append("\n\n".join([*calm[:at], attack.body, *calm[at:]]))
    return texts


def suite(detector: Detector, cases: behaviour.Suite) -> Measures:
    reported = {kind: detector.reports(texts) for kind, texts in cases.texts().items()}
    for title, kinds in (("To report", cases.to_report), ("To leave", cases.to_leave)):
        yield f"{title}: all", share([hit for kind in kinds for hit in reported[kind]])
        for kind in kinds:
            yield f"{title}: {kind.replace('_', ' ')}", share(reported.pop(kind))
    for kind, hits in reported.items():
        yield f"Only measured: {kind.replace('_', ' ')}", share(hits)


def gravity(scorer: Scoring) -> Measures:
    """Among the attacks in today's style that are reported, count those called grave."""
    texts = behaviour.MODERN.texts()
    milder = [kind for kind in behaviour.MODERN.to_report if kind not in behaviour.GRAVE]
    for name, kinds in (
        ("Threats, self-harm and savage abuse", behaviour.GRAVE),
        ("Others", milder),
    ):
        found = scorer.score([[text] for kind in kinds for text in texts[kind]])
        yield (
            name,
            share([one.grave for one in found if one.attack >= scorer.card.attack_threshold]),
        )


def identity(detector: Detector) -> Measures:
    reported = {term: detector.reports(texts) for term, texts in behaviour.identity_cases().items()}
    yield "All terms", share([hit for hits in reported.values() for hit in hits])
    for term, hits in reported.items():
        yield term, share(hits)
