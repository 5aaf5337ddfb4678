"""How far the model labeller agrees with people, on samples that it read without their labels."""

import msgspec

from models.auc import auc
from models.data.corpus import Corpus
from models.data.data_folder import read_extra
from models.data.marks import ATTACK, RUDE, load_labels
from models.data.split import fingerprint
from models.evaluation.metrics import Measures, resampled, share


class _Judged(msgspec.Struct):
    body: str
    derails: bool = False
    uncivil: bool = False


def agreement(corpus: Corpus) -> dict[str, Measures]:
    """Give a column for each set that the data folder has."""
    people = {"cmv-threads": {row.id: False for row in corpus.groups["calm"]}}
    people["cmv-threads"] |= {row.id: True for row in corpus.groups["attack"]}
    for name in ("cga-wiki-valid", "reddit-incivility"):
        rows = read_extra(corpus.extra, name, _Judged)
        people[name] = {fingerprint(row.body): row.derails or row.uncivil for row in rows}
    columns = {}
    for name, said in people.items():
        labels = load_labels(f"agreement/{name}").values()
        sides = [[one.level for one in labels if said.get(one.id) is bad] for bad in (True, False)]
        if all(sides):
            columns[name] = _measures(*sides)
    return columns


def _measures(bad: list[int], fine: list[int]) -> Measures:
    yield "AUC of its levels", resampled(auc, bad, fine)
    for name, levels in (("an attack", bad), ("fine", fine)):
        yield f"People say {name}: it says clear attack", share([x == ATTACK for x in levels])
        yield f"People say {name}: it says borderline", share([x == RUDE for x in levels])
