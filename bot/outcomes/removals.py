"""What moderators did about a comment, from the mod log and their removal notices. Pure."""

from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from bot.comment import Comment
from bot.moderation import ModAction, is_person
from models.text.notices import cited_rules


class Ruling(Struct, frozen=True):
    """Where a comment stands. An `unnamed` removal cites no rule, or none is known to count."""

    state: Literal["attack", "unnamed", "unrelated", "automatic", "approved"] | None = None
    at: float | None = None  # when a person did it
    rules: tuple[int, ...] = ()


def notice_action(notice: Comment) -> ModAction | None:
    rules = cited_rules(notice.body or "")
    if rules is None or notice.parent is None:
        return None
    return ModAction(
        id=notice.id,
        comment=notice.parent,
        at=notice.created,
        removes=True,
        by_person=is_person(notice.author or ""),
        rules=" ".join(map(str, rules)),
    )


def ruling(actions: Iterable[ModAction], attack_rules: Collection[int]) -> Ruling:
    """A person's last word stands, so an approval on appeal undoes a removal."""
    approved = Ruling()
    removals: list[ModAction] = []
    for action in sorted(actions, key=lambda action: (action.at or 0, not action.rules)):
        if action.removes:
            removals.append(action)
        elif action.by_person:
            approved, removals = Ruling("approved", action.at), []
    first = next((action for action in removals if action.by_person), None)
    if first is None:
        return Ruling("automatic") if removals and not approved.state else approved
    # A bot's notice may give the rule for a person's removal.
    rules = tuple(sorted({int(rule) for action in removals for rule in action.rules.split()}))
    if not (rules and attack_rules):
        return Ruling("unnamed", first.at, rules)
    return Ruling("unrelated" if set(rules).isdisjoint(attack_rules) else "attack", first.at, rules)
