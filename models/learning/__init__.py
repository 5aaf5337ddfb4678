"""Adapting a default model to one community's verdicts, with numpy alone."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """What a person said of a text."""

    text: str
    is_attack: bool
    submission: str | None
