"""What the encoder learns from: each source of text, and how far its labels are trusted."""

import random
import re
from collections import Counter

import msgspec

from models.data.corpus import Corpus
from models.data.data_folder import read_extra
from models.data.marks import RUDE, Text, load_marks, load_pairs
from models.data.split import fingerprint
from models.training.default.burying import buried, plain_attacks

EXTRA = {"cmv-removed-kept": 1.0, "cad": 0.3, "impermium-insults": 0.25, "toxic-spans": 0.25}
"""Their weights. Their own positive labels cover other rules or third parties too, so what is
used is the model-labelled part, and the short texts that CAD calls neutral."""
_LONGEST_NEUTRAL = 400
_PAIR_WEIGHT = 0.7
_REMOVED_WEIGHT = 1.5

# The attack score wanted for a passage marked at level 0 to 3, by what moderators did with it.
_REMOVED = (0.0, 0.25, 0.9, 1.0)
_LEFT_STANDING = (0.0, 0.03, 0.4, 0.9)


class _Extra(msgspec.Struct):
    text: str
    id: str | None = None
    labels: tuple[str, ...] = ()


def gather(corpus: Corpus, seed: int) -> list[Text]:
    """From the training submissions, the extra sets and the model-written pairs."""
    marks = load_marks()
    groups = corpus.only("train").groups
    calm = [Text(row.body, attack=False) for row in groups["calm"]]
    moderated = [
        Text(row.body, True, marks.get(row.id), _REMOVED, _REMOVED_WEIGHT)
        for row in groups["attack"]
    ]
    moderated += [
        Text(row.body, None, marks[row.id], _LEFT_STANDING)
        for row in groups["heated"] + groups["bad_tone"]
        if row.id in marks
    ]
    # These sets name no submissions, so a text that the corpus also has is left to the corpus.
    known = {_gist(row.body) for rows in corpus.groups.values() for row in rows}
    extra = []
    for name, weight in EXTRA.items():
        for row in read_extra(corpus.extra, name, _Extra):
            if _gist(row.text) in known:
                continue
            if (key := row.id or fingerprint(row.text)) in marks:
                extra.append(Text(row.text, None, marks[key], weight=weight))
            elif row.labels == ("Neutral",) and len(row.text) < _LONGEST_NEUTRAL:
                extra.append(Text(row.text, attack=False, weight=weight))
    pairs = [
        Text(body, label, its_marks, weight=_PAIR_WEIGHT)
        for attack, marked, twin in load_pairs()
        for body, label, its_marks in ((attack, None, marked), (twin, False, None))
    ]
    movable = pairs + 2 * [plain for text in moderated for plain in plain_attacks(text)]
    return calm + moderated + extra + pairs + list(buried(movable, calm, random.Random(seed)))


def _gist(body: str) -> str:
    return re.sub(r"&\w+;|\W", "", body).lower()[:80]


def lexicon(texts: list[Text]) -> list[str]:
    """The words of attacks, the most typical first: what a disguised word may stand for."""
    inside: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for text in texts:
        anywhere.update(re.findall(r"[a-z]{3,}", text.body.lower()))
        for mark in text.marks or ():
            if mark.level >= RUDE:
                inside.update(
                    re.findall(r"\b[a-z]{3,}\b", text.body[mark.start : mark.end].lower())
                )
    words = [word for word in inside if anywhere[word] > 1]
    return sorted(words, key=lambda word: (-(inside[word] ** 2) / anywhere[word], word))
