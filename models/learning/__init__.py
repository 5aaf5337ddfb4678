"""Adapting a default model to one community's verdicts, with numpy alone."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """What a person said of a text."""

    text: str
    is_attack: bool
    submission: str | None

    @property
    def group(self) -> str:
        """Name what it is held back with: its submission, or else only itself."""
        return self.submission or self.text
