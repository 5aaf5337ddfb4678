"""The rated titles that a rater learns from: the data's own, and the model-labelled ones."""

from collections.abc import Sequence
from pathlib import Path

from models.data.corpus import Corpus, Title
from models.serving.folder import Task

_MODEL_LABELLED = Path(__file__).with_name("ratings.tsv")


def model_labelled() -> dict[str, tuple[float, float]]:
    """Read the model-labelled controversy and reasonableness, by link id."""
    rows = (line.split("\t") for line in _MODEL_LABELLED.read_text(encoding="utf-8").splitlines())
    return {link_id: (float(first), float(second)) for link_id, first, second in rows}


def to_learn(corpus: Corpus, tasks: Sequence[Task]) -> list[Title]:
    """List the training submissions' titles that have all of these ratings."""
    ours = model_labelled()
    return [
        one if rated else Title(one.title, one.link_id, *ours[one.link_id])
        for one in corpus.only("train").titles
        if (rated := all(one.has(task) for task in tasks)) or one.link_id in ours
    ]


def rating_licences(corpus: Corpus) -> dict[str, str]:
    return corpus.licence("cmv-titles, cmv-titles-rated") | {"model-labelled ratings": "Apache-2.0"}
