"""Find the words behind a score by leaving them out, for a model that has no attention."""

from collections.abc import Callable, Sequence

import numpy as np

from models.papers.architectures.words import Text
from models.papers.wording import Part, joined
from models.serving.highlight import Floats

Logits = Callable[[Sequence[Text]], Floats]
_WAYS = 4


def most_missed(parts: Sequence[Part], logits: Logits) -> tuple[Part, Floats]:
    """Find the passage whose loss lowers the logit most, and what each of its words adds.

    Each round keeps a quarter of the text, so the work is that of a few readings of the whole.
    """
    while len(parts) > 1:
        size = -(-len(parts) // _WAYS)
        starts = range(0, len(parts), size)
        without = logits([joined([*parts[:start], *parts[start + size :]]) for start in starts])
        start = starts[without.argmin()]
        parts = parts[start : start + size]
    [part] = parts
    words = part.words
    shorter = [part._replace(words=[*words[:at], *words[at + 1 :]]) for at in range(len(words))]
    found = logits([joined([one]) for one in (part, *shorter)])
    return part, np.maximum(found[0] - found[1:], 0)
