"""Find a team's `always_report` words among an author's own, however they are disguised."""

import re
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from models.serving.scores import Scores, Span, Word
from models.text.own_words import own_words
from models.text.traced import Traced
from models.text.undisguise import Undisguiser

_WRITTEN_AS = {
    "a": "4@", "b": "68", "e": "3", "g": "69", "i": "1!|", "l": "1!|", "o": "0", "s": "5$",
    "t": "7+", "u": "@",
}  # fmt: skip
_FOREIGN = re.compile(r"[^\x00-\x7f\u2600-\u27bf\U0001f300-\U0001faff]")  # but no emoji
_RUN = re.compile(r"\s{2,}|(.)\1{3,}")
# What may stand between two letters. A full stop that ends a sentence may not.
_GAP = r"(?:[\s_*#/\\^~–—·•-]|\.(?!\s)|(?<!\w\w)[.,]){0,12}+"
_OPENS, _CLOSES = r"(?<![^\W_])(?<!\w['’])", r"(?![^\W_])"
_UNDISGUISE = Undisguiser(())


def with_listed_words(scores: Scores, body: str, phrases: tuple[str, ...]) -> Scores:
    """Lead the spans with the first listed phrase in the body, if any, and count it as grave."""
    if not (span := find_listed(body, phrases)):
        return scores
    apart = (one for one in scores.spans if one.end <= span.start or one.start >= span.end)
    return replace(scores, spans=(span, *apart), grave=True)


def find_listed(body: str, phrases: tuple[str, ...]) -> Span | None:
    """Find the first of the phrases in a comment. No model chose the span, so it has no types."""
    if not phrases:
        return None
    words = _plain(own_words(body))
    for match in _pattern(phrases).finditer(words.text):
        # The number 455 is not a disguised word.
        if match[0] in phrases or not match[0].isascii() or re.search("[a-zA-Z]", match[0]):
            start, end = words.starts[match.start()], words.ends[match.end() - 1]
            return Span(start, end, body[start:end], 1.0, (), (Word(start, end, 1.0),))
    return None


def _plain(words: Traced) -> Traced:
    """Read look-alike letters as plain ones, and cut each long run of one character to three."""
    words = words.sub(_FOREIGN, lambda letter: _UNDISGUISE(Traced(letter.lower())).text)
    return words.sub(_RUN, lambda run: " " if run.isspace() else run[:3])


@lru_cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    spelt = []
    for phrase in sorted(phrases, key=len, reverse=True):
        text = _plain(Traced(phrase)).text.lower()
        words = _GAP.join(map(_word, re.findall(r"[^\s-]+", text)))
        spelt.append(f"{_OPENS * text[:1].isalnum()}{words}{_CLOSES * text[-1:].isalnum()}")
    return re.compile("|".join(spelt), re.IGNORECASE)


def _word(word: str) -> str:
    """Match a word that is spaced out or stretched, or that has its inner letters masked."""
    runs = [_letters(_letter(letter), len(list(run))) for letter, run in groupby(word)]
    last = len(word) - 1
    masked = (_letter(one, "*#_" * (0 < at < last)) for at, one in enumerate(word))
    return f"(?:{_GAP.join(runs)}|{''.join(masked)})"


def _letters(letter: str, count: int) -> str:
    """Match a letter as often as the word has it, or thrice: "looser" is no stretched "loser"."""
    return f"(?:{letter * 3}|{_GAP.join([letter] * count)})"


def _letter(letter: str, masks: str = "") -> str:
    if letter in "'’":
        return "['’]?"
    return f"[{re.escape(letter + _WRITTEN_AS.get(letter, '') + masks)}]"
