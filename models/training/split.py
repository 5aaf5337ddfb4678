"""The one split of the data: by submission, fixed by a hash."""

from hashlib import sha256
from typing import Literal

Part = Literal["train", "validation", "test"]


def fingerprint(text: str) -> str:
    """Names a submission in a model's card, or a text that has no id in the labels."""
    return sha256(text.encode()).hexdigest()[:12]


def part_of(link_id: str) -> Part:
    """A fifth of submissions is for reporting alone, and a tenth sets thresholds."""
    bucket = int(sha256(link_id.encode()).hexdigest(), 16) % 10
    if bucket % 5 == 0:
        return "test"
    return "validation" if bucket == 1 else "train"
