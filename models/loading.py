"""From the folders that a user chose to models that are ready to score."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import msgspec

from models.serving.folder import (
    DEFAULT,
    LOWEST_THRESHOLD,
    RATINGS,
    SHIPPED,
    SHIPPED_RATER,
    Card,
    Task,
    read_card,
)
from models.serving.rater import Rater
from models.serving.scorer import Scorer
from models.serving.scores import Rating, Ratings, Scores, Scoring


def load_scorer(folders: Sequence[Path] = ()) -> Scoring:
    """Give each task to the last folder that does it, or else to the shipped model."""
    attack, trigger = chosen("attack", folders), chosen("trigger", folders)
    if attack == trigger:
        return open_scorer(attack)
    return _TwoScorers(open_scorer(attack), open_scorer(trigger))


def load_card(folders: Sequence[Path] = ()) -> Card:
    """Give the card that `load_scorer` would, without loading any network."""
    attack, trigger = chosen("attack", folders), chosen("trigger", folders)
    card = read_card(attack)
    return card if attack == trigger else _joint(card, read_card(trigger))


def load_rater(folders: Sequence[Path] = ()) -> Rating:
    controversy, reasonableness = (chosen(task, folders) for task in RATINGS)
    if controversy == reasonableness:
        return open_rater(controversy)
    return _TwoRaters(open_rater(controversy), open_rater(reasonableness))


def reading_ahead(scorer: Scoring, upcoming: Iterable[str]) -> AbstractContextManager[None]:
    """Spread the reading of these bodies over the cores, if it is a model that can."""
    return scorer.reading_ahead(upcoming) if isinstance(scorer, Scorer) else nullcontext()


def open_scorer(folder: Path, card: Card | None = None, *, need_spans: bool = True) -> Scoring:
    """Open one folder, which is good for the tasks of its card alone."""
    if (card := card or read_card(folder)).model == DEFAULT:
        return Scorer(folder, card)
    from models.papers.model import PaperModel

    return PaperModel(folder, card, with_spans=need_spans)


def open_rater(folder: Path, card: Card | None = None) -> Rating:
    if (card := card or read_card(folder)).model == DEFAULT:
        return Rater(folder)
    from models.papers.model import PaperModel

    return PaperModel(folder, card)


def shipped(task: Task) -> Path:
    return SHIPPED_RATER if task in RATINGS else SHIPPED


def chosen(task: Task, folders: Sequence[Path]) -> Path:
    return [shipped(task), *(folder for folder in folders if task in read_card(folder).tasks)][-1]


def _joint(attack: Card, trigger: Card) -> Card:
    return msgspec.structs.replace(
        attack,
        id=f"{attack.id}+{trigger.id}",
        tasks=("attack", "trigger"),
        warning_threshold=trigger.warning_threshold,
    )


class _TwoScorers:
    def __init__(self, attack: Scoring, trigger: Scoring) -> None:
        self._attack, self._trigger = attack, trigger
        self.card = _joint(attack.card, trigger.card)

    def score(
        self, chains: Sequence[Sequence[str]], trigger_from: float = LOWEST_THRESHOLD
    ) -> list[Scores]:
        attacks = self._attack.score([chain[-1:] for chain in chains])
        risks = iter(
            self._trigger.score([chain for chain in chains if len(chain) == 3], trigger_from)
        )
        return [
            msgspec.structs.replace(
                next(risks), attack=alone.attack, spans=alone.spans, grave=alone.grave
            )
            if len(chain) == 3
            else alone
            for chain, alone in zip(chains, attacks, strict=True)
        ]


class _TwoRaters:
    def __init__(self, controversy: Rating, reasonableness: Rating) -> None:
        self._controversy, self._reasonableness = controversy, reasonableness

    def rate(self, titles: Sequence[str]) -> list[Ratings]:
        both = zip(self._controversy.rate(titles), self._reasonableness.rate(titles), strict=True)
        return [Ratings(first.controversy, second.reasonableness) for first, second in both]
