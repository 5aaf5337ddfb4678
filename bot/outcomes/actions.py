"""Gather what moderators did from both places that tell of it: the mod log and their notices."""

from collections import defaultdict

from bot.moderation import ModAction
from bot.outcomes.removals import notice_action
from bot.store import Store


def notice_actions(store: Store) -> list[ModAction]:
    """Read the removal notices that still have their text."""
    return list(filter(None, map(notice_action, store.comments.notices())))


def actions_by_comment(store: Store) -> dict[str, list[ModAction]]:
    """List each comment's actions, in the order in which they were stored."""
    known = [*store.moderation.actions(), *notice_actions(store)]
    by_comment = defaultdict(list)
    for action in {action.id: action for action in known}.values():
        by_comment[action.comment].append(action)
    return dict(by_comment)
