"""What the network learns from: each source of text, and how far its labels are trusted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from models.notices import PLACEHOLDERS, reads_like_notice
from models.training.corpus import Corpus, Row, read_rows
from models.training.marks import RUDE, Mark, load_marks, load_pairs
from models.training.recipe import Recipe
from models.training.split import fingerprint

_CERTAIN = (0.0, 0.1, 0.7, 1.0)
_YOU = re.compile(r"\b(?:you|your|youre|ur|u|yourself)\b", re.IGNORECASE)
_LONGEST_EXTRA = 600


@dataclass(frozen=True)
class Text:
    body: str
    attack: float | None = None  # the label of the whole, if it has one
    marks: tuple[Mark, ...] | None = None  # None when nobody marked its spans
    targets: tuple[float, ...] = _CERTAIN  # the attack score wanted at each level
    weight: float = 1.0


@dataclass(frozen=True)
class Example:
    """One text, or the three turns of an exchange and whether an attack came next."""

    texts: tuple[Text, ...]
    attacked: bool | None = None


class _Extra(msgspec.Struct):
    text: str
    id: str | None = None
    labels: tuple[str, ...] = ()
    insult: int = 0


def gather(corpus: Corpus, folder: Path, recipe: Recipe) -> list[Example]:
    """Examples from the training submissions, the extra sets and the model-written pairs."""
    marks = load_marks()
    training = corpus.only("train")
    texts: dict[str, Text] = {}
    for row in training.groups["calm"]:
        texts[row.id] = Text(row.body, 0.0, marks.get(row.id), (0.0,) * 4)
    for row in training.groups["heated"] + training.groups["bad_tone"]:
        texts[row.id] = Text(row.body, None, marks.get(row.id), recipe.standing)
    for row in training.groups["attack"]:
        texts[row.id] = Text(
            row.body, 1.0, marks.get(row.id), recipe.removed, recipe.removed_weight
        )

    def turn(row: Row) -> Text:
        return texts.get(row.id) or Text(row.body)

    exchanges = training.exchanges + training.ordinary_exchanges
    examples = [Example(tuple(map(turn, one.turns)), one.attacked) for one in exchanges]
    in_exchanges = {row.id for one in exchanges for row in one.turns}
    examples += [Example((text,)) for name, text in texts.items() if name not in in_exchanges]

    # These sets name no submissions, so a text that the corpus also has is left to the corpus.
    known = {_gist(row.body) for rows in corpus.groups.values() for row in rows}
    for name in recipe.extra:
        examples += [
            Example((text,))
            for row in read_rows(folder / "extra" / f"{name}.jsonl.gz", _Extra)
            if row.text not in PLACEHOLDERS
            and not reads_like_notice(row.text)
            and _gist(row.text) not in known
            and (text := _EXTRA[name](row, marks.get(row.id or fingerprint(row.text)), recipe))
        ]
    if recipe.cases_weight:
        examples += map(Example, _cases(recipe.cases_weight))
    return examples


def _gist(body: str) -> str:
    return re.sub(r"&\w+;|\W", "", body).lower()[:80]


def _cases(weight: float) -> Iterator[tuple[Text, Text]]:
    for attack, marks, twin in load_pairs():
        yield Text(attack, None, marks, weight=weight), Text(twin, 0.0, None, weight=weight)


_Marks = tuple[Mark, ...] | None


def _removed_kept(row: _Extra, marks: _Marks, recipe: Recipe) -> Text | None:
    """Its own label covers every rule, so only the spans count."""
    return None if marks is None else Text(row.text, None, marks)


def _cad(row: _Extra, marks: _Marks, recipe: Recipe) -> Text | None:
    """Its person-directed label covers third parties too, so the spans decide."""
    if marks is not None:
        return Text(row.text, None, marks, weight=recipe.extra_weight)
    if row.labels == ("Neutral",) and _YOU.search(row.text) and len(row.text) < _LONGEST_EXTRA:
        return Text(row.text, 0.0, weight=recipe.extra_weight / 2)
    return None


def _impermium(row: _Extra, marks: _Marks, recipe: Recipe) -> Text | None:
    if len(row.text) > _LONGEST_EXTRA:
        return None
    return Text(row.text, float(row.insult), weight=recipe.extra_weight)


def _toxic_spans(row: _Extra, marks: _Marks, recipe: Recipe) -> Text | None:
    """Toxic posts that address no one: harsh words that are no attack on another user."""
    if _YOU.search(row.text) or not 60 < len(row.text) < 200:
        return None
    return Text(row.text, 0.0, weight=recipe.extra_weight / 2)


_EXTRA: dict[str, Callable[[_Extra, _Marks, Recipe], Text | None]] = {
    "cmv-removed-kept": _removed_kept,
    "cad": _cad,
    "impermium-insults": _impermium,
    "toxic-spans": _toxic_spans,
}


def lexicon(examples: list[Example]) -> list[str]:
    """The words of attacks, the most typical first: what a disguised word may stand for."""
    inside: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for text in (text for example in examples for text in example.texts):
        body = text.body.lower()
        anywhere.update(re.findall(r"[a-z]{3,}", body))
        for mark in text.marks or ():
            if mark.level >= RUDE:
                inside.update(re.findall(r"\b[a-z]{3,}\b", body[mark.start : mark.end]))
    words = [word for word in inside if anywhere[word] > 1]
    return sorted(words, key=lambda word: (-(inside[word] ** 2) / anywhere[word], word))
