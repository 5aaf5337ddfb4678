"""Name what an archive's reader hands to the spool."""

from typing import Literal, NamedTuple

from bot.comment import Comment, Post, Title


class Fate(NamedTuple):
    """What an archive knows of a comment beyond its fields. It comes right after that comment.

    Moderators `removed` it, Reddit had it `taken_down`, or its author `deleted` it. One that
    `opens` a conversation may turn out to be a post. Of a whole conversation, by its id: it
    `derailed` and ends in a removed attack, or stayed `civil`.
    """

    id: str
    fate: Literal["removed", "taken_down", "deleted", "opens", "derailed", "civil"]


class Columns(NamedTuple):
    """The columns that a file has and nothing reads, and the keys that `--column` found in it."""

    unused: tuple[str, ...]
    named: tuple[str, ...] = ()


Thing = Comment | Post | Title | Fate | Columns
