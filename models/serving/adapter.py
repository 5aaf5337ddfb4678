"""What `learn` adds to a default model: a correction of each attack logit, and some phrases."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from models.serving.folder import loading
from models.serving.highlight import Floats
from models.serving.networks import Logits
from models.text.passages import Passage

WEIGHTS, PHRASES = "adapter.npy", "phrases.json"
_WORD = re.compile(r"\w+(?:'\w+)?")


def words_in(text: str) -> list[str]:
    """Split a text into the words that phrases are made of."""
    return _WORD.findall(text.lower())


def finder(phrases: Iterable[str]) -> re.Pattern[str]:
    """Make a pattern for these phrases as whole words, whatever stands between their words."""
    options = (r"\W+".join(map(re.escape, one.split())) for one in phrases)
    longest_first = "|".join(sorted(options, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"\b(?:{longest_first})\b", re.IGNORECASE)


class Adapter:
    def __init__(self, weights: Floats, phrases: dict[str, float]) -> None:
        """`weights` go with the encoder's features. Each phrase adds its number to the logit."""
        self.weights, self.phrases = weights, phrases
        self._pattern = finder(phrases)

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        if not (folder / WEIGHTS).exists():
            return None
        with loading(folder):
            listed = (folder / PHRASES).read_bytes() if (folder / PHRASES).exists() else b"{}"
            phrases = msgspec.json.decode(listed, type=dict[str, float])
            return cls(np.load(folder / WEIGHTS, allow_pickle=False), phrases)

    def save(self, folder: Path) -> None:
        np.save(folder / WEIGHTS, self.weights)
        (folder / PHRASES).write_bytes(msgspec.json.format(msgspec.json.encode(self.phrases)))

    def has_phrase(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def boost(self, text: str) -> float:
        """Give what the strongest phrase in a text adds."""
        found = (" ".join(words_in(phrase)) for phrase in self._pattern.findall(text))
        return max((self.phrases.get(phrase, 0.0) for phrase in found), default=0.0)

    def correct(self, passage: Passage, logits: Logits) -> Logits:
        """Move the attack logit, and draw the attention to any phrase so that it is quoted."""
        attack = logits.attack + float(logits.features @ self.weights)
        found = [match.span() for match in self._pattern.finditer(passage.text)]
        if not found:
            return logits._replace(attack=attack)
        inside = [
            any(start <= at < end for start, end in found) for at, _ in passage.tokens().offsets
        ]
        words = np.where(inside, max(logits.attack_words.max(), 0) + 1, logits.attack_words)
        return logits._replace(attack=attack + self.boost(passage.text), attack_words=words)
