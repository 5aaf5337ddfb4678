"""What evaluation needs of any tool that it measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from models.data.corpus import Corpus, Exchange, Row
from models.serving.folder import DEFAULT
from models.serving.scores import Scores, Scoring
from models.training import thresholds

ScoreTexts = Callable[[Sequence[str]], list[float]]


@dataclass(frozen=True)
class Detector:
    score: ScoreTexts
    threshold: float
    risks: Callable[[Sequence[Exchange]], list[float]]
    even_risk: float | None = None  # at which both outcomes are as likely, if it is known

    def of(self, rows: Sequence[Row]) -> list[float]:
        return self.score([row.body for row in rows])

    def reports(self, texts: Sequence[str]) -> list[bool]:
        return [score >= self.threshold for score in self.score(texts)]


def ours(scorer: Scoring) -> Detector:
    known: dict[tuple[str, ...], Scores] = {}

    def score(chains: list[tuple[str, ...]]) -> list[Scores]:
        new = [chain for chain in dict.fromkeys(chains) if chain not in known]
        known.update(zip(new, scorer.score(new, trigger_from=1), strict=True))
        return [known[chain] for chain in chains]

    return Detector(
        lambda texts: [scores.attack for scores in score([(text,) for text in texts])],
        scorer.card.attack_threshold,
        lambda exchanges: [s.risk or 0.0 for s in score([tuple(one.bodies) for one in exchanges])],
        # The default model also learns from real traffic, where most exchanges come to nothing.
        even_risk=None if scorer.card.model == DEFAULT else 0.5,
    )


def peer(score: ScoreTexts, held_out: Corpus) -> Detector:
    """Hold another tool to our limits on reports. Its risk is its turns' geometric mean score."""

    def risks(exchanges: Sequence[Exchange]) -> list[float]:
        turns = np.log(score([body for one in exchanges for body in one.bodies])).reshape(-1, 3)
        return [float(risk) for risk in np.exp(turns.mean(1))]

    threshold = thresholds.within_rates(lambda rows: score([row.body for row in rows]), held_out)
    return Detector(score, threshold, risks)
