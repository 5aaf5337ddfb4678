"""Keep words for who people are out of the patterns, however often attacks use them.

Such a pattern would report those who talk about themselves. Slurs are not among these words.
"""

import re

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
