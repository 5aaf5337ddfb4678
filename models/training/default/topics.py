"""Change what an exchange is about, and leave how it is said."""

import re
from collections import Counter
from collections.abc import Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from models.text.own_words import own_words

_WORD = re.compile(r"\b[a-z]{4,}\b(?!['’])", re.IGNORECASE)
_OF_ANY_DEBATE = ENGLISH_STOP_WORDS | {
    "actually", "agree", "argument", "believe", "claim", "does", "doing", "evidence", "fact",
    "going", "good", "just", "know", "like", "make", "mean", "need", "people", "person", "point",
    "really", "right", "said", "saying", "thing", "things", "think", "time", "understand", "view",
    "want", "wrong",
}  # fmt: skip


def topics(bodies: Sequence[str]) -> list[str]:
    """Find an exchange's three commonest content words."""
    words = _WORD.findall(" ".join(own_words(body).text for body in bodies).lower())
    counts = Counter(word for word in words if word not in _OF_ANY_DEBATE)
    return [word for word, _ in counts.most_common(3)]


def with_topics(bodies: Sequence[str], new: Sequence[str]) -> list[str]:
    """Replace every use of an exchange's topic words, the commonest first."""
    swaps = dict(zip(topics(bodies), new, strict=False))
    return [_WORD.sub(lambda word: swaps.get(word[0].lower(), word[0]), body) for body in bodies]
