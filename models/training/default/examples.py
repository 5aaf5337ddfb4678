"""What the encoder learns from: each source of text, and how far its labels are trusted."""

import random
import re
from collections import Counter
from dataclasses import replace

from models.data.corpus import Corpus
from models.data.further_sets import FURTHER_SETS, further_entries
from models.data.marks import RUDE, Text, load_harmless, load_marks, load_pairs
from models.training.default.burying import buried, plain_attacks
from models.training.recipe import Recipe


def gather(corpus: Corpus, recipe: Recipe) -> list[Text]:
    """Take the training submissions, the further sets and the model-written cases."""
    rng = random.Random(recipe.seed)
    marks = load_marks()
    training = corpus.only("train")
    groups = training.groups
    calm = [Text(row.body, attack=False) for row in groups["calm"]]
    moderated = [
        Text(row.body, True, marks.get(row.id), recipe.removed_targets, recipe.removed_weight)
        for row in groups["attack"]
    ]
    moderated += [
        Text(row.body, None, marks[row.id], recipe.standing_targets)
        for row in groups["heated"] + groups["bad_tone"]
        if row.id in marks
    ]
    traffic = corpus.training_traffic()
    labelled = [
        Text(row.body, None, marks[row.id], recipe.targets) for row in traffic if row.id in marks
    ]
    # What any detector suspected has been labelled, so nearly all the rest is harmless.
    rest = [Text(row.body, attack=False) for row in traffic if row.id not in marks]
    calm += rng.sample(rest, min(len(rest), recipe.unlabelled_comments))
    further = {
        one.key: Text(one.words, None, marks[one.key], recipe.targets, *FURTHER_SETS[name][1:])
        for name, row in further_entries(corpus)
        for one in row.context or [row]
        if one.key in marks
    }
    written = _written(recipe)
    movable = written + [plain for text in moderated + labelled for plain in plain_attacks(text)]
    moved = [
        replace(text, share=text.share * recipe.buried_share) for text in buried(movable, calm, rng)
    ]
    return calm + moderated + labelled + list(further.values()) + written + moved


def _written(recipe: Recipe) -> list[Text]:
    """Take the model-written cases. Those of a kind that real text lacks are seen more often."""
    often = {attack for name in recipe.scarce_cases for attack, _, _ in load_pairs(name)}
    texts = [Text(body, attack=False) for body in load_harmless()]
    for attack, marks, twin in load_pairs():
        share = 1.0 if attack in often else recipe.pair_share
        texts += [
            Text(attack, None, marks, weight=recipe.pair_weight, share=share),
            Text(twin, False, weight=recipe.pair_weight, share=share),
        ]
    return texts


def unlabelled(corpus: Corpus, most: int, seed: int) -> list[str]:
    """Draw text for the screen to learn from: real traffic, and the more hostile further sets."""
    rng = random.Random(seed)
    further = [one.words for _, row in further_entries(corpus) for one in row.context or [row]]
    ordinary = [row.body for row in corpus.training_traffic()]
    return [
        body for some in (further, ordinary) for body in rng.sample(some, min(len(some), most // 2))
    ]


def lexicon(texts: list[Text]) -> list[str]:
    """List the words of attacks, the most typical first: what a disguised word may stand for."""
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
