"""Store what moderators did, from the mod log and from the removal reasons on comments."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from cachetools import TTLCache, cached
from msgspec.structs import replace

from bot.config import Config
from bot.moderation import LogEntry, ModAction
from bot.outcomes.removals import log_action
from bot.reddit.client import Outage, Reddit, Refusal
from bot.reddit.sighting import Sighting
from bot.store import Store

_LATE_ENTRIES = 300  # seconds that an entry may take to show in the mod log
_RULES_KEPT = 3600  # seconds


class ModLog:
    def __init__(self, store: Store, reddit: Reddit, config: Config) -> None:
        self._store = store
        self._reddit = reddit
        self._config = config
        self._rule_names = cached(TTLCache(100, _RULES_KEPT))(self._fetch_rule_names)

    def read(self, subreddit: str, earliest: float) -> None:
        """Store all pages or none, from a little before where the last read ended."""
        self._store.subreddits.set_bots(subreddit, self._config.rules(subreddit).bots)
        since = max(self._store.subreddits.followed()[subreddit].log_read or 0, earliest)
        entries, newest = self._reddit.mod_log(subreddit, since - _LATE_ENTRIES)
        actions = self._actions(subreddit, reversed(entries))
        with self._store.transaction():
            self._store.moderation.add_actions(actions)
            for action in actions:
                self._store.comments.settle(action.comment, action.at or 0)
            self._store.subreddits.set_log_read(subreddit, max(since, newest))

    def read_reasons(self, sightings: Iterable[Sighting], now: float) -> None:
        """Store the reasons that removed comments carry, which needs no right to the mod log."""
        with suppress(Outage):  # The next look at the comment makes up for it.
            for one in sightings:
                if (entry := one.removal_reason) and (subreddit := one.comment.subreddit):
                    [action] = self._actions(subreddit, [replace(entry, at=entry.at or now)])
                    self._store.moderation.add_if_new(action)

    def _actions(self, subreddit: str, entries: Iterable[LogEntry]) -> list[ModAction]:
        bots, names = self._config.rules(subreddit).bots, partial(self._rule_names, subreddit)
        return [action for entry in entries if (action := log_action(entry, bots, names))]

    def _fetch_rule_names(self, subreddit: str) -> list[list[str]]:
        try:
            return self._reddit.rule_names(subreddit)
        except Refusal:
            return []
