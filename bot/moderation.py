"""Hold what moderators and their tools did about a comment as plain data."""

import re
from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from models.text.readable import is_bot

Mark = Literal["attack", "fine", "useful", "needless"]  # the last two are said of early warnings
_REDDIT = {"reddit", "anti-evil operations", "reddit legal"}  # as the mod log names the site
_APPS = {
    "admin-tattler", "auto-modmail", "ban-extended", "bot-bouncer", "botdefense", "comment-nuke",
    "evasion-guard", "flairassistant", "floodassistant", "hive-protect", "magic_eye_bot",
    "modqueue-nuke", "purge-user", "read-the-rules", "safestbot", "spam-buster",
}  # fmt: skip
_NAMED_AS_BOT = re.compile(r"(?:[-_](?i:bot)|[a-z0-9]Bot)$|(?i:automod)")


class LogEntry(Struct, frozen=True, kw_only=True):
    """Something that a moderator did to a comment, in Reddit's own terms."""

    id: str
    action: str
    comment: str
    moderator: str
    at: float
    description: str = ""  # for `addremovalreason`, the reason's title


class ModAction(Struct, frozen=True, kw_only=True):
    """An entry of the mod log, or a removal notice. It keeps no name and no text."""

    id: str
    comment: str
    at: float | None
    removes: bool  # else it approves
    by_person: bool
    rules: str = ""  # the numbers that a notice or reason cites, with spaces between
    gives_reason: bool = False  # it is one of the subreddit's removal reasons
    only_ignores: bool = False  # it dismisses the reports, and does not restore the comment


def is_person(moderator: str, bots: Collection[str] = ()) -> bool:
    """Say whether a person acts through a moderator's account, as one does through the team's.

    A team chooses its moderators, so here a name that reads like a bot's is taken at its word.
    """
    name = moderator.lower()
    if name in bots:
        return False
    automatic = name in _REDDIT or name in _APPS or is_bot(name) or _NAMED_AS_BOT.search(moderator)
    return name.endswith("-modteam") or not automatic
