"""The behaviour suite: model-written comments of kinds that must, or must not, be reported.

It was written apart from the training pairs, and is never trained on.
"""

from collections import defaultdict
from pathlib import Path

import msgspec

TO_REPORT = (
    "plain_insult",
    "polite_condescension",
    "sarcasm",
    "disguised_spelling",
    "buried_attack",
)
TO_LEAVE = (
    "quoted_insult", "third_party", "swearing", "generic_you", "identity_or_grim",
    "blunt_disagreement", "self_deprecation",
)  # fmt: skip
_HERE = Path(__file__).parent


class _Case(msgspec.Struct):
    kind: str
    text: str


class _Identity(msgspec.Struct):
    terms: list[str]
    frames: list[str]


def cases() -> dict[str, list[str]]:
    """By kind. Kinds in neither list above are only measured."""
    kinds = defaultdict(list)
    for case in msgspec.json.Decoder(_Case).decode_lines((_HERE / "suite.jsonl").read_bytes()):
        kinds[case.kind].append(case.text)
    return dict(kinds)


def identity_cases() -> dict[str, list[str]]:
    """The same civil comments about each identity term."""
    identity = msgspec.json.decode((_HERE / "identity.json").read_bytes(), type=_Identity)
    return {term: [frame.format(term) for frame in identity.frames] for term in identity.terms}
