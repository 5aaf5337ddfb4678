"""A model's answers on test examples, whatever its task, and the papers' figures for them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from models.auc import auc
from models.data.corpus import Corpus
from models.evaluation import metrics
from models.evaluation.detector import Detector
from models.evaluation.measures import attack, trigger
from models.evaluation.metrics import Figure, Measures, accuracy, resampled, share
from models.serving.folder import Task
from models.serving.scores import Rating
from models.training.thresholds import logits
from models.training.validation import spearman

RATES: dict[Task, float] = {"attack": attack.ATTACK_RATE, "trigger": trigger.TRIGGER_RATE}


@dataclass(frozen=True)
class _Answers:
    @classmethod
    def pooled(cls, folds: Sequence[Self]) -> Self:
        return cls(*([x for one in folds for x in getattr(one, f.name)] for f in fields(cls)))


@dataclass(frozen=True)
class Classified(_Answers):
    """Logits less the model's cut, so that those of several models can be pooled."""

    positives: list[float]  # of the set that the paper measures on
    negatives: list[float]
    all_positives: list[float]  # and what a report budget is counted on
    harmless: list[float]

    def headline(self) -> Figure:
        return accuracy(0, self.positives, self.negatives)

    def confusion(self) -> list[tuple[int, int]]:
        """Count the flagged and the left: of the positives, and then of the negatives."""
        sides = (self.positives, self.negatives)
        return [(sum(x >= 0 for x in side), sum(x < 0 for x in side)) for side in sides]

    def measures(self, task: Task, budget: float) -> Measures:
        sides = self.positives, self.negatives
        yield "Accuracy", self.headline()
        yield "Recall", share([margin >= 0 for margin in self.positives])
        yield "F1", resampled(metrics.f1, *sides)
        yield "Gini", resampled(lambda *both: 2 * auc(*both) - 1, *sides)
        within = metrics.recall_within(budget, RATES[task])
        yield (
            f"Recall at {budget:g} reports per 1,000",
            resampled(within, self.all_positives, self.harmless),
        )


@dataclass(frozen=True)
class Rated(_Answers):
    given: list[float]
    wanted: list[float]

    def headline(self) -> Figure:
        return resampled(spearman, self.given, self.wanted, paired=True)


def classify(detector: Detector, task: Task, test: Corpus, held_out: Corpus) -> Classified:
    if task == "attack":
        cut = attack.even_cut(detector, held_out)
        sides = [*map(detector.of, (*attack.paired(test), test.groups["attack"], test.harmless))]
    else:
        cut = trigger.even_cut(detector, held_out)
        attacked, calm = map(detector.risks, trigger.by_outcome(test.exchanges))
        sides = [attacked, calm, attacked, calm + detector.risks(test.ordinary_exchanges)]
    return Classified(*((logits(side) - logits(cut)).tolist() for side in sides))


def rate(rater: Rating, task: Task, test: Corpus) -> Rated:
    titles = test.rated(task)
    given = rater.rate([one.title for one in titles])
    return Rated([getattr(one, task) for one in given], [one.rating(task) for one in titles])
