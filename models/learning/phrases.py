"""Pick up a community's own insults: phrases that mark attacks which the model misses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from models.data.marks import load_harmless, load_pairs
from models.learning.encoded import Encoded
from models.serving.adapter import words_in

FEWEST_USES = 3  # in attacks
_FEWEST_MISSED = 0.3  # the share of those that the model misses
_MOST_CHANCE = 0.3  # that so many verdicts, drawn at random, would all be attacks
_LONGEST = 3  # words
_SHORT = 15  # words: any part of a comment this short may be its insult
_COMMONEST = 100  # words, such as "you" and "the", that only frame an insult
_MARGIN = 4.0  # by which the weakest of its attacks passes the threshold, so that others do too
_MOST_HARMLESS = 0.1  # the share of its uses that people may have called no attack


class Use(NamedTuple):
    """A verdict, as far as it tells of the phrases in its comment."""

    comment: Encoded
    is_attack: bool
    submission: str
    shortfall: float  # how far its logit is under the threshold


def find_phrases(verdicts: Sequence[Use]) -> dict[str, float]:
    """Give each phrase with what it must add to the logit.

    Attacks also cluster on topics. So a phrase counts only where the model would quote it, in
    several submissions, and none counts that people use harmlessly or that is plain English.
    """
    attacks: dict[str, set[int]] = defaultdict(set)
    harmless: Counter[str] = Counter()
    for number, one in enumerate(verdicts):
        text = " ".join(one.comment.texts)
        if one.is_attack:
            for phrase in _phrases(text if len(words_in(text)) <= _SHORT else one.comment.quoted):
                attacks[phrase].add(number)
        else:
            harmless.update(_phrases(text))
    attack_share = sum(one.is_attack for one in verdicts) / len(verdicts)
    candidates = [
        phrase
        for phrase, uses in attacks.items()
        if len(uses) >= FEWEST_USES and harmless[phrase] <= _MOST_HARMLESS * len(uses)
        if attack_share ** len(uses) <= _MOST_CHANCE and not _is_plain(phrase)
    ]
    # The phrase that explains most attacks comes first, and each attack is explained once.
    phrases = {}
    explained: set[int] = set()
    for phrase in sorted(candidates, key=lambda one: (-len(attacks[one]), _rank(one))):
        uses = [verdicts[number] for number in attacks[phrase] - explained]
        missed = [one.shortfall for one in uses if one.shortfall > 0]
        widespread = len(uses) >= FEWEST_USES and len({one.submission for one in uses}) > 1
        if widespread and len(missed) >= _FEWEST_MISSED * len(uses):
            phrases[phrase] = round(float(np.quantile(missed, 0.9)) + _MARGIN, 2)
            explained |= attacks[phrase]
    return phrases


def _phrases(text: str) -> set[str]:
    words = words_in(text)
    return {
        " ".join(words[start : start + size])
        for size in range(1, _LONGEST + 1)
        for start in range(len(words) - size + 1)
    }


def _is_plain(phrase: str) -> bool:
    """Say whether harmless comments hold it, or one of their commonest words is at its edge."""
    phrases, commonest = _plain_english()
    words = phrase.split()
    return phrase in phrases or words[0] in commonest or words[-1] in commonest


def _rank(phrase: str) -> tuple[int, str]:
    """Put the longest phrase first, since it is the least likely to mean something else."""
    return -phrase.count(" "), phrase


@cache
def _plain_english() -> tuple[set[str], set[str]]:
    """Find the usual phrases of the model-written harmless comments, and their commonest words."""
    texts = [twin for _, _, twin in load_pairs()] + load_harmless()
    counts = Counter(phrase for text in texts for phrase in _phrases(text))
    usual = {phrase for phrase, count in counts.items() if count >= FEWEST_USES}
    return usual, {phrase for phrase, _ in counts.most_common(_COMMONEST)}
