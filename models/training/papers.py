"""Train one of the papers' models, for one task."""

import random
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from models.data.corpus import Corpus
from models.data.ratings import rating_licences, to_learn
from models.data.split import fingerprint, fingerprints
from models.papers.architectures.words import Text, WordNetwork, collate
from models.papers.folder import architecture, save_network
from models.papers.wording import text_of, title_text
from models.serving.folder import RATINGS, Card, Task
from models.training.loop import Course, by_length, fit, of_like_length
from models.training.plan import Plan
from models.training.vectors import vocabulary, with_vectors

_BATCH = 32
_TITLE_EPOCHS = 4
_FEWEST_STEPS = 100  # a small set is gone over more often


@dataclass(frozen=True)
class _Material:
    texts: list[Text]
    targets: list[float]  # from 0 to 1
    unlabelled: list[Text]  # what vectors, topics and word counts are learnt from
    submissions: set[str]
    licences: dict[str, str]


def train_paper_model(corpus: Corpus, plan: Plan, out: Path) -> Card:
    material = _material(corpus, plan.task)
    kind = architecture(plan.model)
    words = vocabulary(material.unlabelled)
    vectors = torch.zeros(len(words), 0)
    file = Path(plan.vectors) if plan.vectors and kind.takes_vectors else None
    if kind.takes_vectors:
        words, vectors = with_vectors(words, material.unlabelled, file, plan.seed)
    network = kind(words, vectors.shape[1])
    network.vectors.copy_(vectors)
    if kind.tunes_vectors and not file:
        network.vectors = nn.Parameter(vectors)
    network.study(material.unlabelled, plan.seed)
    course = _Texts(network, material, plan)
    fit(course, out)

    save_network(network, out)
    return Card(
        model=plan.model,
        tasks=(plan.task,),
        recipe={
            "seed": plan.seed,
            "epochs": course.epochs,
            "learning_rate": kind.learning_rate,
            "vectors": file and str(file),
        },
        licences=material.licences | ({file.name: "not known"} if file else {}),
        trained_on=fingerprints(material.submissions),
    )


def _material(corpus: Corpus, task: Task) -> _Material:
    training = corpus.only("train")
    if task in RATINGS:
        read = {one.title: title_text(one.title) for one in training.titles}
        titles = to_learn(corpus, [task])
        return _Material(
            [read[one.title] for one in titles],
            [one.rating(task) / 2 for one in titles],
            list(read.values()),
            {one.link_id for one in training.titles},
            rating_licences(corpus),
        )
    attacks, calm, heated = (training.groups[group] for group in ("attack", "calm", "heated"))
    rows = attacks + calm + heated
    read = {row.body: text_of([row.body]) for row in rows}
    if task == "attack":
        texts = [read[row.body] for row in attacks + calm]
        targets = [1.0] * len(attacks) + [0.0] * len(calm)
    else:
        texts = [text_of(one.bodies) for one in training.exchanges]
        targets = [float(one.attacked) for one in training.exchanges]
    return _Material(
        texts,
        targets,
        list(read.values()),
        {row.link_id for row in rows} | {one.turns[0].link_id for one in training.exchanges},
        corpus.licence("cmv-threads, cmv-chains"),
    )


class _Texts(Course):
    network: WordNetwork

    def __init__(self, network: WordNetwork, material: _Material, plan: Plan) -> None:
        self._task, self._targets = plan.task, material.targets
        self._inputs = [network.encode(text) for text in material.texts]
        self._lengths = [len(text) for text in material.texts]
        steps = len(self.batches(0, set(), random.Random(0)))
        usual = _TITLE_EPOCHS if plan.task in RATINGS else network.epochs
        epochs = plan.epochs or max(usual, ceil(_FEWEST_STEPS / steps))
        data = fingerprint(repr((self._lengths, self._targets)))
        super().__init__(network, f"{plan} on {data}", plan.seed, epochs)

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.network.parameters()), "lr": self.network.learning_rate}]

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        """Draw the larger class anew, so that both are equally many, as in the papers."""
        chosen = list(range(len(self._targets)))
        if self._task not in RATINGS:
            classes = ([n for n in chosen if self._targets[n] == label] for label in (0, 1))
            fewer, more = sorted(classes, key=len)
            if self._task == "attack":
                chosen = fewer + of_like_length(fewer, more, self._lengths, rng)
            else:
                chosen = fewer + rng.sample(more, len(fewer))
        return by_length(chosen, self._lengths, _BATCH, rng)

    def loss(self, numbers: list[int]) -> Tensor:
        targets = torch.tensor([self._targets[number] for number in numbers])
        return self.network.loss(collate([self._inputs[number] for number in numbers]), targets)
