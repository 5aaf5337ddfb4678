"""The subreddits that the daemon follows, and how far it has read each."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import astuple

from bot.store.tables import AMONG, Tables, as_json


class Followed(Struct, frozen=True, kw_only=True):
    """A subreddit that the daemon follows."""

    name: str
    live: bool
    first_start: float
    polled: float | None = None  # when a poll last ended with everything scored
    log_read: float | None = None  # the time up to which its mod log has been read
    weights: str | None = None  # the id of those that the latest start loaded


class Gap(Struct, frozen=True):
    """A time when more comments went by than Reddit lists."""

    subreddit: str
    since: float
    until: float


class Subreddits(Tables):
    def followed(self) -> dict[str, Followed]:
        """List the subreddits that the latest start follows."""
        found = self._select(Followed, "subreddits WHERE following ORDER BY name")
        return {subreddit.name: subreddit for subreddit in found}

    def follow(self, subreddit: str, live: bool, start: float, others: Collection[str]) -> None:
        with self.transaction():
            self._db.execute(
                f"UPDATE subreddits SET following = 0 WHERE name NOT {AMONG}", (as_json(others),)
            )
            self._db.execute(
                """INSERT INTO subreddits (name, live, first_start, following) VALUES (?, ?, ?, 1)
                   ON CONFLICT (name) DO UPDATE SET live = excluded.live, following = 1""",
                (subreddit, live, start),
            )

    def set_polled(self, subreddit: str, now: float) -> None:
        self._db.execute("UPDATE subreddits SET polled = ? WHERE name = ?", (now, subreddit))

    def first_starts(self) -> dict[str, float]:
        return dict(self._db.execute("SELECT name, first_start FROM subreddits"))

    def add_gap(self, gap: Gap) -> None:
        self._db.execute("INSERT INTO gaps VALUES (?, ?, ?)", astuple(gap))

    def gaps(self, subreddit: str) -> list[Gap]:
        return self._select(Gap, "gaps WHERE subreddit = ? ORDER BY since", subreddit)

    def set_log_read(self, subreddit: str, until: float | None) -> None:
        """Note how far the mod log has been read. None means that the bot may not read it."""
        self._db.execute("UPDATE subreddits SET log_read = ? WHERE name = ?", (until, subreddit))

    def set_weights(self, subreddit: str, weights: str) -> None:
        self._db.execute("UPDATE subreddits SET weights = ? WHERE name = ?", (weights, subreddit))
