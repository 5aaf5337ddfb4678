"""Gather what moderators did from both places that tell of it: the mod log and their notices."""

from collections import Counter, defaultdict
from functools import cache

from bot.config import Config
from bot.moderation import ModAction
from bot.outcomes.removals import notice_action, ruling
from bot.store import Store


def notice_actions(store: Store, config: Config) -> list[ModAction]:
    """Read the removal notices that still have their text."""
    rules = cache(config.rules)
    read = (notice_action(one, rules(one.subreddit).bots) for one in store.comments.notices())
    return list(filter(None, read))


def actions_by_comment(store: Store, config: Config) -> dict[str, list[ModAction]]:
    """List each comment's actions, in the order in which they were stored."""
    known = [*store.moderation.actions(), *notice_actions(store, config)]
    by_comment = defaultdict(list)
    for action in {action.id: action for action in known}.values():
        by_comment[action.comment].append(action)
    return dict(by_comment)


def count_unplaced(store: Store, config: Config) -> Counter[str | None]:
    """Count by subreddit the comments that a person removed under no rule that the bot can tell."""
    rulings = {name: ruling(some, ()) for name, some in actions_by_comment(store, config).items()}
    unplaced = [name for name, one in rulings.items() if one.state == "unnamed" and not one.rules]
    return Counter(comment.subreddit for comment in store.comments.get(unplaced).values())
