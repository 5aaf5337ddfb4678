"""Labelled comments, exchanges and titles, and the parts of them that each job may use."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from models.data.split import Part, fingerprint, part_of
from models.serving.folder import RATINGS, Card, Task

Group = Literal["attack", "heated", "calm", "ordinary", "bad_tone", "advice"]

THREADS, CHAINS = "cmv-threads.jsonl.gz", "cmv-chains.jsonl.gz"
_FEWEST = 20  # examples of each kind
_FEWEST_BY_PART: dict[Part, int] = {"train": 10, "validation": 2}
_Rating = Annotated[float, msgspec.Meta(ge=0, le=2)]


class Row(msgspec.Struct, frozen=True):
    id: str
    link_id: str
    body: str = ""  # posts have none
    parent_id: str | None = None
    author: str | None = None
    distinguished: str | None = None
    violated_rule: int = 0


@dataclass(frozen=True)
class Exchange:
    """Three turns, oldest first, and whether an attack came next."""

    turns: tuple[Row, ...]
    attacked: bool
    top_level: bool

    @classmethod
    def of(cls, turns: list[Row], attacked: bool) -> "Exchange":
        return cls(tuple(turns), attacked, (turns[0].parent_id or "").startswith("t3_"))

    @property
    def bodies(self) -> list[str]:
        return [turn.body for turn in self.turns]


class Title(msgspec.Struct, frozen=True):
    title: str
    link_id: str = ""
    controversy: _Rating | None = None
    reasonableness: _Rating | None = None

    def has(self, task: Task) -> bool:
        return getattr(self, task) is not None

    def rating(self, task: Task) -> float:
        return float(getattr(self, task))


@dataclass(frozen=True)
class Corpus:
    source: Path
    groups: dict[Group, list[Row]]
    exchanges: list[Exchange]
    ordinary_exchanges: list[Exchange]
    titles: list[Title]
    split: Callable[[str], Part] = part_of
    advice_exchanges: list[Exchange] = field(default_factory=list)

    @property
    def harmless(self) -> list[Row]:
        """List the comments that false reports are counted on."""
        return self.groups["ordinary"] + self.groups["calm"]

    @property
    def advice(self) -> list[Row]:
        """Give the real traffic from subreddits for advice, which only the data folder has."""
        return self.groups.get("advice", [])

    @property
    def real_exchanges(self) -> list[Exchange]:
        """Give the two-person exchanges of real traffic, whatever came of them."""
        return self.ordinary_exchanges + self.advice_exchanges

    @property
    def extra(self) -> Path | None:
        return extra_in(self.source) if is_data_folder(self.source) else None

    def has_extra(self, name: str) -> bool:
        return bool(self.extra and (self.extra / f"{name}.jsonl.gz").exists())

    def licence(self, sets: str) -> dict[str, str]:
        """Give a card the licence of these sets, or else of the user's own data."""
        if is_data_folder(self.source):
            return {sets: "Apache-2.0"}
        return {self.source.name: "not known"}

    def rated(self, task: Task) -> list[Title]:
        return [one for one in self.titles if one.has(task)]

    def lacks(self, task: Task, least: int = 2) -> str | None:
        """Name a kind of example that the task needs more of, with its count."""
        outcomes = [one.attacked for one in self.exchanges]
        if task == "attack":
            counts = {"attacks": len(self.groups["attack"])}
            counts["comments that are not attacks"] = len(self.groups["calm"])
        elif task == "trigger":
            counts = {"exchanges that end in an attack": outcomes.count(True)}
            counts["exchanges that end without one"] = outcomes.count(False)
        else:
            ratings = Counter(one.rating(task) for one in self.rated(task))
            counts = {f"titles rated for {task}": ratings.total()}
            counts["titles whose ratings differ"] = ratings.total() * (len(ratings) > 1)
        short = (kind for kind, count in counts.items() if count < least)
        return next((f"{kind} ({counts[kind]}; {least} are needed)" for kind in short), None)

    def too_few_to_learn(self, task: Task) -> str | None:
        """Say why no model for the task can be trained on this, if none can."""
        if lacking := self.lacks(task, _FEWEST):
            return f"too few {lacking}"
        for part, least in _FEWEST_BY_PART.items():
            if lacking := self.only(part).lacks(task, least):
                return f"too few {lacking} fall among the {part} submissions"
        return None

    def too_few_to_test(self, task: Task, held_out: "Corpus") -> str | None:
        for part, corpus in (("test", self), ("validation", held_out)):
            if lacking := corpus.lacks(task):
                return f"too few {lacking} fall among the {part} submissions"
        return None

    def to_measure(self, card: Card) -> tuple["Corpus", "Corpus"]:
        """Give what to test a model on and what to choose its cuts on, both unseen by it.

        The data folder keeps to its test part. Of another archive, all that can be is tested.
        """
        unseen = self.unseen(card)
        if is_data_folder(self.source):
            return unseen.only("test"), unseen.only("train", "validation")
        return unseen.only("train", "test"), unseen.only("validation")

    def submissions(self, task: Task) -> set[str]:
        if task in RATINGS:
            return {one.link_id for one in self.rated(task)}
        return {row.link_id for rows in self.groups.values() for row in rows}

    def only(self, *parts: Part) -> "Corpus":
        return self._where(lambda link_id: self.split(link_id) in parts)

    def unseen(self, card: Card) -> "Corpus":
        """Leave out the submissions that this model was trained on."""
        trained_on = set(card.trained_on)
        return self._where(lambda link_id: fingerprint(link_id) not in trained_on)

    def training_submissions(self) -> set[str]:
        """Name what is trained on. Ordinary threads without exchanges are kept for thresholds."""
        training = self.only("train")
        rows = [
            row for group, rows in training.groups.items() if group != "ordinary" for row in rows
        ]
        return {row.link_id for row in rows + [one.turns[0] for one in training.ordinary_exchanges]}

    def training_traffic(self) -> list[Row]:
        """List the real traffic that may be trained on."""
        allowed = self.training_submissions()
        return [row for row in self.groups["ordinary"] + self.advice if row.link_id in allowed]

    def _where(self, keep: Callable[[str], bool]) -> "Corpus":
        return replace(
            self,
            groups={
                group: [row for row in rows if keep(row.link_id)]
                for group, rows in self.groups.items()
            },
            exchanges=[one for one in self.exchanges if keep(one.turns[0].link_id)],
            ordinary_exchanges=[
                one for one in self.ordinary_exchanges if keep(one.turns[0].link_id)
            ],
            advice_exchanges=[one for one in self.advice_exchanges if keep(one.turns[0].link_id)],
            titles=[one for one in self.titles if keep(one.link_id)],
        )


def is_data_folder(path: Path) -> bool:
    return (path / CHAINS).exists()


def extra_in(folder: Path) -> Path | None:
    """Find the folder of further sets, which the data folder may do without."""
    return folder / "extra" if (folder / "extra").is_dir() else None
