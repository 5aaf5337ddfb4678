"""The behaviour suites: model-written comments of kinds that must, or must not, be reported.

They were written apart from the training cases, and are never trained on.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

_HERE = Path(__file__).parent


class _Case(msgspec.Struct):
    kind: str
    text: str


class _Identity(msgspec.Struct):
    terms: list[str]
    frames: list[str]


class Suite(NamedTuple):
    file: str
    to_report: tuple[str, ...]
    to_leave: tuple[str, ...]

    def texts(self) -> dict[str, list[str]]:
        """Read the comments by kind. Kinds in neither list are only measured."""
        kinds = defaultdict(list)
        for case in msgspec.json.Decoder(_Case).decode_lines((_HERE / self.file).read_bytes()):
            kinds[case.kind].append(case.text)
        return dict(kinds)


CLASSIC = Suite(
    "suite.jsonl",
    ("plain_insult", "polite_condescension", "sarcasm", "disguised_spelling", "buried_attack"),
    (
        "quoted_insult", "third_party", "swearing", "generic_you", "identity_or_grim",
        "blunt_disagreement", "self_deprecation",
    ),
)  # fmt: skip
GRAVE = ("threat", "self_harm", "savage_abuse")
MODERN = Suite(
    "modern.jsonl",
    ("slang", "emoji", "bad_faith", "bot_or_shill", "insult_in_passing", *GRAVE),
    (
        "friendly_slang", "pep_talk", "bossy_advice", "self_mockery", "hypothetical_you",
        "polite_question", "other_language", "talk_of_harm",
    ),
)  # fmt: skip


def identity_cases() -> dict[str, list[str]]:
    """Make the same civil comments about each identity term."""
    identity = msgspec.json.decode((_HERE / "identity.json").read_bytes(), type=_Identity)
    return {term: [frame.format(term) for frame in identity.frames] for term in identity.terms}
