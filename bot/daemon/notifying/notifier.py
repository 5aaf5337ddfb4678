"""Keep the team told, apart from the jobs: from the main thread, with a connection of its own."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import structlog

from bot.config import Config
from bot.daemon.notifying import news
from bot.daemon.notifying.channels import Channel
from bot.daemon.notifying.outbox import Outbox
from bot.store import Store
from models.errors import InputError

_PATIENCE = 1.0  # seconds to wait for the database, or at a stop for a post under way
_LAST_WORDS = 10.0  # seconds that the message of a fault gets
_FAILED_TRIES = 3  # of one report, which show that reports are not getting through
log = structlog.get_logger()


class Notifier:
    """When the database itself is at fault, news of failures goes through a spare one in memory."""

    def __init__(
        self, config: Config, channels: dict[str, list[Channel]], now: Callable[[], float]
    ) -> None:
        self._config = config
        self._channels = channels
        self._now = now
        self._subreddits = [name for name, some in channels.items() if some]
        self._opened: list[Outbox] = []

    def tick(self, problems: Mapping[str, str | None]) -> None:
        """Store what is new, and start sending. `problems` has None for a subreddit that works."""
        if not self._subreddits:
            return
        try:
            self._tell(self._stored, problems)
        except (sqlite3.Error, InputError) as error:
            log.warning("messages_not_stored", problem=str(error))
        except Exception:
            log.exception("job_failed", job="notify")
        else:  # The spare has only to finish what it began.
            problems = {name: None for name, problem in problems.items() if not problem}
        self._tell_health(self._spare, problems)

    def stop(self, problem: str | None = None) -> None:
        """Give the last posts a moment. If a problem stops the bot, tell the team of it first."""
        if problem and self._subreddits:
            try:
                self._last_words(self._stored, problem)
            except (sqlite3.Error, InputError):
                self._last_words(self._spare, problem)
        for outbox in self._opened:
            with suppress(sqlite3.Error):
                outbox.collect(_PATIENCE)

    def _tell(self, outbox: Outbox, problems: Mapping[str, str | None]) -> None:
        store = outbox.store
        stuck = {one.subreddit for one in store.reports.waiting() if one.attempts >= _FAILED_TRIES}
        followed = store.subreddits.followed()
        for name in self._subreddits:
            for one in news.happenings(store, self._config, followed[name], self._now()):
                outbox.put(name, one)
        unfiled = dict.fromkeys(problems.keys() & stuck, "Its reports are not reaching Reddit.")
        self._tell_health(
            outbox, {name: one or unfiled.get(name) for name, one in problems.items()}
        )

    def _tell_health(self, outbox: Outbox, problems: Mapping[str, str | None]) -> None:
        for name in self._subreddits:
            if name in problems:
                for one in news.health(outbox.store, name, problems[name]):
                    outbox.put(name, one)
        outbox.send()

    def _last_words(self, outbox: Outbox, problem: str) -> None:
        for name in self._subreddits:
            outbox.put(name, news.stopping(name, problem))
        outbox.collect(_LAST_WORDS)
        outbox.send(at_once=True)
        outbox.collect(_LAST_WORDS)

    @cached_property
    def _stored(self) -> Outbox:
        return self._open(Store.open(Path(self._config.database), patience=_PATIENCE))

    @cached_property
    def _spare(self) -> Outbox:
        return self._open(Store.in_memory())

    def _open(self, store: Store) -> Outbox:
        outbox = Outbox(store, self._config, self._channels, self._now)
        outbox.follow_config()
        self._opened.append(outbox)
        return outbox
