"""Say what a pattern is: learnt words in one of a few fixed frames of English.

Every regular expression here is ASCII, has no capturing group and means the same in Python 2.
"""

from typing import NamedTuple

import msgspec

ANY_WORD = "*"
SHORT = 250  # characters; in a longer comment, a rude word is more often about someone else
MOST_PATTERNS = 1800  # which keeps the rules within their limits of size and time
# No match starts inside a word, a link or a user's name, or right after a quotation mark.
WORD_START = r"\b(?<![^\s*(.,!?])"
# No match ends inside one of those either, or shortly before a closing quotation mark.
WORD_END = r'\b(?!\S\w|[^"]{0,40}"\B)'
HEARSAY = (  # A short comment that tells of an insult, or denies one, has no room to make its own.
    r"\b(?:(?:s?he|they|someone|somebody|who|my \w+) (?:said|says|told|called|calls|yelled)"
    r"|(?:call(?:ed|s)?|told) (?:me|him|her|us)|(?:got|get|being) called|not (?:calling|saying))\b"
)
_NOT_SUPPOSED = (
    r"(?<!if |ay )(?<!when |once |like |mean |make |says |said |call )(?<!think |means )"
)
_OWN_CLAUSE = (  # In the middle of one, "you" is often anyone at all, or someone else's words.
    r"(?:(?<!\w )|(?<=and |but |now |god |man |lol |bro |wow |how )"
    r"|(?<=dude |lmao |yeah )|(?<=because |clearly |i think ))"
)
_DEGREE = (
    r"(?:an?|the|so|such|just|being|acting|too|that|this|very|either|complete|total|absolute"
    r"|fucking|pretty|kinda|kind of|like|little|\w{3,12}ly)"
)


class Frame(NamedTuple):
    """What must stand before a pattern's words."""

    about: str  # for the moderator who reads the rules
    opening: str
    filler: str = ""  # a word that may come between the opening and the pattern's words
    most_fillers: int = 0
    longest: int = 5  # of the pattern's words
    lift: float = 0  # how many times the frame is presumed to raise the odds that a word insults

    @property
    def regex(self) -> str:
        between = f"(?:{self.filler} ){{0,{self.most_fillers}}}" if self.filler else ""
        return self.opening + between


FRAMES = {
    "you_are": Frame(
        'After "you are", "you sound like a" and so on, where that opens a clause',
        rf"(?=you|u[r ]|are y|stop b){_OWN_CLAUSE}"
        r"(?:(?:you|u)(?:\W?re| are| r| sound| seem| must be)|ur|are you|stop being) ",
        _DEGREE,
        most_fillers=3,
        longest=3,
        lift=12,
    ),
    "near_you": Frame(
        'Soon after "you" or "your", with no "not" or "never" between',
        rf"(?=you){_NOT_SUPPOSED}you(?:\W?re|r)? ",
        r"(?!not |never |to |[io]n |\w+n.t a)\w[^\s.,!?]{0,9}",
        most_fillers=4,
        longest=2,
        lift=3,
    ),
    "opening": Frame("At the start of a sentence or clause", r"(?<!\w )"),
    "anywhere": Frame("Anywhere", ""),
}


class Pattern(msgspec.Struct, frozen=True, omit_defaults=True):
    """Words that make a comment worth a report when they stand in a frame."""

    frame: str
    words: str
    kind: str  # of attack
    unless: tuple[str, ...] = ()  # the words that must not come next, or ANY_WORD
    short: bool = False  # it holds only in comments shorter than SHORT that have no HEARSAY
    precision: float = 0  # the estimated share of attacks among what it adds to better patterns

    def allows(self, following: str, short: bool) -> bool:
        """Say whether the words count before this next word, in a comment that is short or not."""
        excepted = following and (following in self.unless or ANY_WORD in self.unless)
        return not excepted and (short or not self.short)

    def covers(self, other: "Pattern") -> bool:
        """Say whether this matches wherever the other does, which makes the other needless."""
        if self.words not in other.words or self.frame not in ("anywhere", other.frame):
            return False
        before, found, after = f" {other.words} ".partition(f" {self.words} ")
        if not found or (before and self.frame != "anywhere") or self.short > other.short:
            return False
        if after:
            return self.allows(after.split()[0], other.short)
        return ANY_WORD in other.unless or set(self.unless) <= set(other.unless)
