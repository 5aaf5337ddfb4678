"""The one split of the data: by submission, fixed by a hash."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Literal

Part = Literal["train", "validation", "test"]


def fingerprint(text: str) -> str:
    """Name a submission in a model's card, or a text that has no id in the labels."""
    return sha256(text.encode()).hexdigest()[:12]


def fingerprints(link_ids: Iterable[str]) -> list[str]:
    return sorted(set(map(fingerprint, link_ids)))


def part_of(link_id: str) -> Part:
    """Say which part a submission is in. A fifth is for testing, and a tenth sets thresholds."""
    bucket = int(sha256(link_id.encode()).hexdigest(), 16) % 10
    if bucket % 5 == 0:
        return "test"
    return "validation" if bucket == 1 else "train"


def fold(number: int, folds: int) -> Callable[[str], Part]:
    """Make a split in which one fold is tested, and an eighth of the rest validates."""

    def part(link_id: str) -> Part:
        rest, bucket = divmod(int(fingerprint(f"fold {link_id}"), 16), folds)
        if bucket == number:
            return "test"
        return "validation" if rest % 8 == 0 else "train"

    return part
