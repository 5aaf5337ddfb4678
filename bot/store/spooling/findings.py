"""What reading an archive brought to light, apart from its comments."""

from msgspec import Struct


class Findings(Struct):
    """Its texts are whole messages. They quote the archive, so they must be shown as text."""

    problems: int = 0  # lines and files that could not be read
    complaints: list[str] = []  # the first of those problems, each with its file's name
    left_nothing: str | None = None  # why no comment was selected, naming any filter to blame
    notes: list[str] = []  # what the comments had, and what anything missing switches off
    demo: bool = False  # the model-written demo is among the archives
