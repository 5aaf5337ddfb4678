"""Spell words plainly: `1d10t`, `st*pid`, `m o r o n`, look-alike letters and emoji."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import decancer_py

from models.text.traced import Traced

_FOREIGN = re.compile(r"[^\x00-\x7f]")
_EMOJI = re.compile(r"([\u2600-\u27bf\U0001f300-\U0001faff])(?:[ \ufe0f]?\1)*")
_SKIN_TONE = re.compile(r"[\U0001f3fb-\U0001f3ff]")
_SPACED = re.compile(r"(?<![\w'’])(?:[a-z] ){2,}[a-z](?![\w'’])", re.IGNORECASE)
_ODD_WORD = re.compile(
    r"""(?<![\w@$*#]) (?=[\w@$])
    (?=[a-z]*(?:[0-9@$*#_]|[!|.^~/-]+[a-z]|([a-z])\1\1))
    [\w@$](?:[\w@$*#!|.^~/-]{0,30}[\w@$*#])?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"[^a-z]*|\$?[\d.-]+[a-z]{1,2}")
_SEPARATOR = re.compile(r"[.^~/-]")
_MASK = re.compile(r"[*#_]")
_SYMBOL = re.compile(r"([a-z])\1{2,}|.")
_STANDS_FOR = {
    "0": "[ou]", "1": "[il]", "3": "e", "4": "a", "5": "s", "6": "[bg]", "7": "t", "8": "b",
    "9": "g", "@": "[aou]", "$": "s", "!": "[il]", "|": "[il]", "*": ".", "#": ".", "_": ".",
}  # fmt: skip


class Undisguiser:
    """Reads an oddly spelt word as the first word of `lexicon` that fits it, if any does."""

    def __init__(self, lexicon: Sequence[str]) -> None:
        self._known = frozenset(lexicon)
        self._lines = "\n".join(["", *lexicon, ""])
        self._plain = lru_cache(maxsize=4096)(self._look_up)

    def __call__(self, words: Traced) -> Traced:
        if not words.text.isascii():
            words = words.sub(_FOREIGN, _plain_letter).sub(_EMOJI, _named)
        return words.sub(_SPACED, self._close_up).sub(_ODD_WORD, self._plain)

    def _close_up(self, spaced: str) -> str:
        word = spaced.replace(" ", "").lower()
        # In "a m o r o n" the article looks like one more letter.
        for article in ("", "a", "an"):
            if word.startswith(article) and word[len(article) :] in self._known:
                return f"{article} {word[len(article) :]}".strip()
        return word

    def _look_up(self, odd: str) -> str:
        if _NUMBER.fullmatch(odd.lower()):
            return odd
        masked = _SEPARATOR.sub("", odd.lower())
        for spelling in dict.fromkeys((_MASK.sub("", masked), masked)):
            pattern = _SYMBOL.sub(_letters, spelling)
            if pattern == spelling:  # most are only hyphenated, and a search is slow
                if spelling in self._known:
                    return spelling
            elif match := re.search(f"\n({pattern})\n", self._lines):
                return match[1] or odd
        return odd


def _letters(symbol: re.Match[str]) -> str:
    return f"{symbol[1]}+" if symbol[1] else _STANDS_FOR.get(symbol[0], re.escape(symbol[0]))


def _named(emoji: str) -> str:
    """Read an emoji, or a run of the same one, as its name between colons."""
    return f" :{unicodedata.name(emoji[0], 'emoji').lower()}: "


@lru_cache(maxsize=4096)
def _plain_letter(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Mn") or _SKIN_TONE.match(character):
        return ""
    # Left alone: the delta that CMV awards, and emoji, which would be read as letters too.
    if character in "Δδ∆" or (
        category[0] == "S" and unicodedata.normalize("NFKC", character) == character
    ):
        return character
    plain = str(decancer_py.parse(character))
    return plain if plain.isascii() else character
