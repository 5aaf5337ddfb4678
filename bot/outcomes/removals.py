"""Read what moderators did about a comment from the mod log and their removal notices."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from bot.comment import Comment
from bot.moderation import LogEntry, ModAction, is_person
from models.text.notices import cited_rules, reason_rules

_REMOVES = {
    "removecomment": True,
    "spamcomment": True,
    "addremovalreason": True,
    "approvecomment": False,
    "ignorereports": False,
}


class Ruling(Struct, frozen=True):
    """Where a comment stands. An `unnamed` removal cites no rule, or none is known to count."""

    state: Literal["attack", "unnamed", "unrelated", "automatic", "approved"] | None = None
    at: float | None = None  # when a person did it
    rules: tuple[int, ...] = ()


def notice_action(notice: Comment, bots: Collection[str] = ()) -> ModAction | None:
    """Read a moderator's reply as a removal, if it tells of one."""
    rules = cited_rules(notice.body or "")
    if rules is None or notice.parent is None:
        return None
    return ModAction(
        id=notice.id,
        comment=notice.parent,
        at=notice.created,
        removes=True,
        by_person=is_person(notice.author or "", bots),
        rules=" ".join(map(str, rules)),
    )


def log_action(
    entry: LogEntry, bots: Collection[str], rule_names: Callable[[], Sequence[Sequence[str]]]
) -> ModAction | None:
    """Read a log entry as a removal or a dismissal. Few need `rule_names`, so it comes lazily."""
    if entry.action not in _REMOVES:
        return None
    title = entry.description if entry.action == "addremovalreason" else ""
    rules = (reason_rules(title) or reason_rules(title, rule_names())) if title else []
    return ModAction(
        id=entry.id,
        comment=entry.comment,
        at=entry.at,
        removes=_REMOVES[entry.action],
        by_person=is_person(entry.moderator, bots),
        rules=" ".join(map(str, rules)),
        gives_reason=bool(title),
        only_ignores=entry.action == "ignorereports",
    )


def ruling(actions: Iterable[ModAction], attack_rules: Collection[int]) -> Ruling:
    """Sum up a comment's actions. A person's last word stands, so an appeal undoes a removal."""
    approved = Ruling()
    removals: list[ModAction] = []
    for action in sorted(actions, key=lambda action: (action.at or 0, not action.rules)):
        if action.removes:
            removals.append(action)
        elif action.by_person and not (action.only_ignores and removals):
            approved, removals = Ruling("approved", action.at), []
    first = next((action for action in removals if action.by_person), None)
    if first is None:
        return Ruling("automatic") if removals and not approved.state else approved
    # A bot's notice may give the rule for a person's removal.
    rules = tuple(sorted({int(rule) for action in removals for rule in action.rules.split()}))
    if not (attack_rules and (rules or any(action.gives_reason for action in removals))):
        return Ruling("unnamed", first.at, rules)
    return Ruling("unrelated" if set(rules).isdisjoint(attack_rules) else "attack", first.at, rules)
