"""What moderators and their tools did about a comment, as plain data."""

from typing import Literal

from msgspec import Struct

from models.text.readable import is_bot

Mark = Literal["attack", "fine", "useful", "needless"]  # the last two are said of early warnings
_REDDIT = {"reddit", "anti-evil operations", "reddit legal"}  # as the mod log names the site


class ModAction(Struct, frozen=True, kw_only=True):
    """An entry of the mod log, or a removal notice. It keeps no name and no text."""

    id: str
    comment: str
    at: float | None
    removes: bool  # else it approves
    by_person: bool
    rules: str = ""  # the numbers that a notice cites, with spaces between


def is_person(moderator: str) -> bool:
    """The team's shared account speaks for whichever person chose the removal reason."""
    name = moderator.lower()
    return name.endswith("-modteam") or not (name in _REDDIT or is_bot(moderator))
