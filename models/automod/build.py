"""Build the shipped patterns from the shipped weights: python -m models.automod.build DATA."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import typer

from models.automod.evidence import HOSTILE, Example, Marked, attended, gather, insult_odds
from models.automod.finding import Key, first_matches
from models.automod.identities import without_names
from models.automod.ranking import new_candidates, rank
from models.automod.shipped import FILE, Distilled
from models.data.corpus import Corpus, Group
from models.data.data_folder import load_corpus
from models.data.further_sets import FURTHER_SETS, further_entries
from models.data.marks import RUDE, Mark, highest_level, load_harmless, load_marks, load_pairs
from models.serving.scorer import Scorer
from models.serving.scores import Scoring

_WEIGHTS: dict[Group, float] = {"attack": 2, "heated": 2, "calm": 2, "bad_tone": 1, "advice": 1.5}
_FURTHER = 0.6  # attacks are far commoner in the further sets than in real traffic
_WRITTEN_ATTACK, _WRITTEN_HARMLESS = 0.25, 2.5
_ATTACK_AT_LEVEL = (0.0, 0.0, 0.6, 1.0)
_FEWEST_THREADS = {"you_are": 2, "near_you": 2, "opening": 3, "anywhere": 3}
_BATCH = 20_000


class _Text(NamedTuple):
    body: str
    thread: str
    weight: float
    marks: tuple[Mark, ...] | None  # None if it is not labelled
    removed: bool = False  # by moderators, as an attack


def examples_from(corpus: Corpus, scorer: Scoring) -> Iterator[Example]:
    """Score the training part. A label, where there is one, overrules the score."""
    texts = _texts(corpus)
    while batch := list(islice(texts, _BATCH)):
        for text, scores in zip(batch, scorer.score([[one.body] for one in batch]), strict=True):
            marked = attended(scores.spans) if scores.attack >= HOSTILE else []
            attack = scores.attack
            if text.marks is not None:
                attack = _ATTACK_AT_LEVEL[highest_level(text.marks)]
                marked += [
                    Marked(text.body[mark.start : mark.end], mark.types[0])
                    for mark in text.marks
                    if mark.level >= RUDE
                ]
            yield Example(text.body, text.thread, max(attack, text.removed), marked, text.weight)


def distil(examples: list[Example], ordinary: list[str], weights: str) -> Distilled:
    """Learn patterns from the examples, and count how many of the ordinary comments they match."""

    def admits(key: Key, threads: int) -> bool:
        return threads >= _FEWEST_THREADS[key[0]]

    found = gather(examples, admits)
    patterns = rank(examples, list(new_candidates(examples, found, insult_odds(examples))))
    patterns = without_names(patterns, (one.body for one in examples))
    matched = sorted(at for at in first_matches(patterns, ordinary) if at < len(patterns))
    return Distilled(weights, len(ordinary), matched, patterns)


def _texts(corpus: Corpus) -> Iterator[_Text]:
    """List what may be learnt from. Ordinary traffic is kept back, to count reports on."""
    marks, training = load_marks(), corpus.only("train")
    for group, weight in _WEIGHTS.items():
        for row in training.groups.get(group, []):
            yield _Text(row.body, row.link_id, weight, marks.get(row.id), group == "attack")
    for name, entry in further_entries(corpus):
        weight = _FURTHER * FURTHER_SETS[name].weight ** 2  # Words carry over worse than meaning.
        for turn in entry.context or [entry]:
            yield _Text(turn.words, entry.link_id or turn.key, weight, marks.get(turn.key))
    for attack, its_marks, twin in load_pairs():
        yield _Text(attack, attack, _WRITTEN_ATTACK, its_marks)
        yield _Text(twin, twin, _WRITTEN_HARMLESS, ())
    yield from (_Text(body, body, _WRITTEN_HARMLESS, ()) for body in load_harmless())


def main(data: Path, output: Path = FILE) -> None:
    """Learn AutoModerator patterns from the shipped model's spans over the data folder."""
    corpus, scorer = load_corpus(data), Scorer()
    ordinary = [row.body for row in corpus.only("train", "validation").groups["ordinary"]]
    if not ordinary:
        raise typer.BadParameter(f"{data} has no ordinary traffic to count reports on")
    examples = list(examples_from(corpus, scorer))
    distilled = distil(examples, ordinary, scorer.card.id)
    distilled.save(output)
    print(f"{output}: {len(distilled.patterns):,} patterns from {len(examples):,} comments")


if __name__ == "__main__":
    typer.run(main)
