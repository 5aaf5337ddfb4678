"""What moderators would see on whole threads, going by the model's labels of them."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from models.data.corpus import Exchange, Row
from models.data.marks import ATTACK, RUDE, Mood, load_labels, load_moods
from models.data.split import fingerprint
from models.evaluation.detector import Detector
from models.evaluation.metrics import Figure, Measures, drawn_share, share
from models.serving.scores import Scoring

_LEVELS = {
    "clear attacks": {ATTACK},
    "borderline": {RUDE},
    "harmless": {0, 1},
    "not labelled": {-1},
}
_PEER_THREADS = 4  # one in so many is also read by a peer, which is too slow for them all


def reports(rows: Sequence[Row], reported: Sequence[bool]) -> Measures:
    labels = load_labels()
    levels = [labels[row.id].level if row.id in labels else -1 for row in rows]
    both = list(zip(levels, reported, strict=True))
    yield "Comments reported", share(reported)
    for name, its in _LEVELS.items():
        yield f"Reports that are {name}", share([level in its for level, hit in both if hit])
    yield "Labelled clear attacks reported", share([hit for level, hit in both if level == ATTACK])


def misses(rows: Sequence[Row], reported: Sequence[bool]) -> Measures:
    """Estimate the attacks that no detector picked, from those that were drawn at random."""
    labels = load_labels()
    picked, drawn = [], []
    for row, hit in zip(rows, reported, strict=True):
        if label := labels.get(row.id):
            if label.drawn and not hit:
                drawn.append(label.level == ATTACK)
            elif label.level == ATTACK:
                picked.append(hit)
    if drawn:
        rest = len(drawn) + sum(row.id not in labels for row in rows)
        yield "All clear attacks reported, estimated", _with_unseen(picked, drawn, rest)


def beside_peers(rows: Sequence[Row], detectors: dict[str, Detector]) -> dict[str, Measures]:
    """Give every tool as many reports as the first one makes."""
    scores = {name: np.array(one.of(rows)) for name, one in detectors.items()}
    count = sum(next(iter(detectors.values())).reports([row.body for row in rows]))
    ranks = {name: np.argsort(np.argsort(-its, kind="stable")) for name, its in scores.items()}
    return {name: reports(rows, (its < count).tolist()) for name, its in ranks.items()}


def some_threads(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if int(fingerprint(f"peer {row.link_id}"), 16) % _PEER_THREADS == 0]


def warnings(scorer: Scoring, exchanges: Sequence[Exchange]) -> Measures:
    """Count the warnings by mood. An exchange that ends in a reported attack draws none."""
    card, moods = scorer.card, load_moods()
    warned = [
        (one.risk or 0) >= card.warning_threshold and one.attack < card.attack_threshold
        for one in scorer.score([one.bodies for one in exchanges], trigger_from=1)
    ]
    found = [moods.get(one.turns[2].id) for one, hit in zip(exchanges, warned, strict=True) if hit]
    yield "Two-person exchanges warned of", share(warned)
    for mood in (*get_args(Mood), None):
        yield f"Warnings on: {mood or 'not labelled'}", share([one == mood for one in found])


def _with_unseen(picked: list[bool], drawn: list[bool], rest: int) -> Figure:
    attacks = len(picked) + rest * drawn_share(drawn)
    low, value, high = np.quantile(len(picked) * drawn_share(picked) / attacks, [0.025, 0.5, 0.975])
    return Figure(value, low, high, f"{len(picked)} + {len(drawn)}")
