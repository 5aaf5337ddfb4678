"""Fit the shipped patterns to one community's comments and to its moderators' workload."""

import re
from collections.abc import Collection, Sequence

from models.automod.evidence import Example, gather
from models.automod.finding import Key, first_matches
from models.automod.patterns import FRAMES, Pattern
from models.automod.ranking import known_candidates, new_candidates, rank
from models.automod.shipped import load_shipped, within

_FEWEST_THREADS = 4
_SECOND_PERSON = re.compile(r"\byou")


def fit(examples: Sequence[Example], reports: float, names: Collection[str]) -> list[Pattern]:
    """Choose the best patterns that together make so many reports on these examples.

    Quarrels gather on a few topics and people. So a new pattern must address the reader, and may
    hold none of the users' `names`.
    """
    shipped = load_shipped().patterns
    known = {(one.frame, one.words) for one in shipped}

    def admits(key: Key, threads: int) -> bool:
        frame, words = key
        addressed = FRAMES[frame].filler or _SECOND_PERSON.search(words)
        named = any(word in names for word in words.split())
        return threads >= _FEWEST_THREADS and bool(addressed) and not named

    found = gather(examples, admits, known)
    new = {key: hits for key, hits in found.items() if key not in known}
    # An exception could leave a pattern with the matches of one quarrel alone.
    local = (one for one in new_candidates(examples, new, {}) if not one.pattern.unless)
    patterns = rank(examples, [*known_candidates(shipped, found), *local])
    return within(patterns, first_matches(patterns, (one.body for one in examples)), reports)
