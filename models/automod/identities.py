"""Keep names, and words for who people are, out of the patterns, however often attacks use them.

Such a pattern would report those who talk about themselves. Slurs are not among these words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from models.automod.patterns import Pattern

_INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z] )\w+")
_OFTEN = 0.2  # of a word's uses

_IDENTITY = re.compile(
    r"\b(?:muslim|islam\w*|christian|catholic|protestant|mormon|jew|jewish|zionist|hindu|sikh"
    r"|buddhist|atheist|religious|black|white|brown|asian|arab|latin[oax]|hispanic|native|african"
    r"|european|american|mexican|indian|chinese|russian|israeli|palestinian|pakistani|british"
    r"|canadian|german|french|immigrant|foreigner|refugee|wom[ae]n|m[ae]n|female|male|girl"
    r"|trans|transgender|cis|nonbinary|gay|lesbian|queer|homosexual|bisexual|asexual|straight"
    r"|disabled|handicapped|autistic|autism|aspie|deaf|bipolar|schizophrenic|dyslexic|elderly"
    r"|liberal|lib|conservative|democrat|republican|libertarian|socialist|communist|marxist"
    r"|leftist|lefty|leftie|progressive|feminist|mra|vegan)s?\b"
)


def names_identity(words: str) -> bool:
    return _IDENTITY.search(words) is not None


def without_names(patterns: Sequence[Pattern], bodies: Iterable[str]) -> list[Pattern]:
    """Leave out the patterns with a word that is often capitalised inside a sentence."""
    spellings = Counter(word for body in bodies for word in _INSIDE_A_SENTENCE.findall(body))
    uses, as_name = Counter[str](), Counter[str]()
    for word, count in spellings.items():
        uses[word.lower()] += count
        as_name[word.lower()] += count * (word[0].isupper() and not word.isupper())
    names = {word for word, count in as_name.items() if count > _OFTEN * uses[word]}
    return [one for one in patterns if names.isdisjoint(re.findall(r"\w+", one.words))]
