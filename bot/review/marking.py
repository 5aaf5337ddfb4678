"""Store a moderator's change of mark, unless it rests on something that is no longer so."""

import time
from typing import Annotated

from msgspec import Meta, Struct

from bot.comment import LONGEST_BODY
from bot.moderation import Mark
from bot.outcomes.case import MARKS
from bot.output.pages.render import answering, mark_of, version
from bot.store import Store
from bot.store.marks import QUESTIONS, Marking, Question, text_key
from models.errors import InputError
from models.text.readable import PLACEHOLDERS


class Change(Struct, frozen=True, kw_only=True):
    """What the page sends when a moderator marks, clears or undoes."""

    id: str
    text: Annotated[str, Meta(max_length=LONGEST_BODY)] | None = None  # only if it was typed
    version: int  # of the text that the moderator read
    question: Question
    was: Mark | None  # the moderator's own mark, as the page showed it
    mark: Mark | None
    moderator: str


def apply(store: Store, change: Change) -> list[Marking]:
    """Make the change, and list everyone's marks. Making it a second time does nothing."""
    if change.mark and QUESTIONS[change.mark] != change.question:
        raise InputError("That is no answer to the question.")
    with store.transaction():
        stored = mark_of(_marks(store, change), change.moderator)
        if stored and stored not in (change.was, change.mark):
            raise InputError(f"You have marked it “{MARKS[stored]}” elsewhere, and that stands.")
        if stored != change.mark:
            if change.text is None:
                _mark_comment(store, change)
            else:
                _mark_text(store, change, change.text)
        return _marks(store, change)


def _marks(store: Store, change: Change) -> list[Marking]:
    if change.text is None:
        return answering(store.marks.on_comments().get(change.id, ()), change.question)
    typed = store.marks.on_texts().get(text_key(change.text))
    return list(typed.marks) if typed else []


def _mark_comment(store: Store, change: Change) -> None:
    comment = store.comments.get([change.id]).get(change.id)
    if not comment:
        raise InputError("That comment is no longer kept.")
    if not change.mark:
        store.marks.clear_comment(change.id, change.question, change.moderator)
    elif comment.has_text and version(comment) != change.version:
        raise InputError("Its author has edited it. Reload the page to read the new words.")
    else:
        store.marks.mark_comment(change.id, change.mark, _now(store), change.moderator)


def _mark_text(store: Store, change: Change, text: str) -> None:
    if change.question != "comment" or text.strip() in ("", *PLACEHOLDERS):
        raise InputError("The bot cannot learn from that.")
    is_attack = change.mark == "attack" if change.mark else None
    store.marks.mark_text(text, is_attack, _now(store), change.moderator)


def _now(store: Store) -> float:
    """Give the time by the daemon's clock, since marks are compared with its reports."""
    return store.subreddits.reddit_time(time.time())
