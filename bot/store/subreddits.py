"""Keep the subreddits that the daemon follows, and how far it has read each."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import astuple

from bot.store.tables import Tables, as_json


class Followed(Struct, frozen=True, kw_only=True):
    """A subreddit that the daemon follows."""

    name: str
    live: bool
    first_start: float | None  # None until it has been reached
    polled: float | None = None  # when a poll last ended with everything scored
    log_read: float | None = None  # the time up to which its mod log has been read
    weights: str | None = None  # the id of those that the latest start loaded
    problem: str | None = None  # why Reddit refuses it, for as long as it does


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

    def follow(self, subreddits: Collection[str], live: Collection[str], weights: str) -> None:
        """Note which subreddits this start follows, and how."""
        with self.transaction():
            self._db.execute("UPDATE subreddits SET following = 0")
            self._db.conn.executemany(
                """INSERT INTO subreddits (name, live, weights, following) VALUES (?, ?, ?, 1)
                   ON CONFLICT (name) DO UPDATE
                   SET live = excluded.live, weights = excluded.weights, following = 1""",
                [(name, name in live, weights) for name in subreddits],
            )

    def started_by(self, subreddit: str, moment: float) -> None:
        """Note that the bot first followed a subreddit at this moment, if not before."""
        self._db.execute(
            "UPDATE subreddits SET first_start = ? WHERE name = ? AND coalesce(first_start > ?, 1)",
            (moment, subreddit, moment),
        )

    def first_starts(self) -> dict[str, float]:
        query = "SELECT name, first_start FROM subreddits WHERE first_start NOT NULL"
        return dict(self._db.execute(query))

    def set_polled(self, subreddit: str, now: float, clock_error: float) -> None:
        """Note a poll's end by Reddit's clock, and how far ahead of that the server's is."""
        with self.transaction():
            self._db.execute(
                "UPDATE subreddits SET polled = ?, problem = NULL WHERE name = ?", (now, subreddit)
            )
            self._db.execute("UPDATE subreddits SET clock_error = ?", (clock_error,))

    def reddit_time(self, local: float) -> float:
        """Turn a time by the server's clock into one by Reddit's, as the last poll found it."""
        error = self._column("SELECT clock_error FROM subreddits WHERE polled LIMIT 1")
        return local - float(error[0] if error else 0)

    def set_problem(self, subreddit: str, problem: str) -> None:
        self._db.execute("UPDATE subreddits SET problem = ? WHERE name = ?", (problem, subreddit))

    def add_gap(self, gap: Gap) -> None:
        self._db.execute("INSERT INTO gaps VALUES (?, ?, ?)", astuple(gap))

    def close_gaps(self, subreddit: str, after: float) -> None:
        """Forget the gaps that a listing has since reached back over."""
        self._db.execute("DELETE FROM gaps WHERE subreddit = ? AND since > ?", (subreddit, after))

    def gaps(self, subreddit: str) -> list[Gap]:
        return self._select(Gap, "gaps WHERE subreddit = ? ORDER BY since", subreddit)

    def set_log_read(self, subreddit: str, until: float | None) -> None:
        """Note how far the mod log has been read. None means that the bot may not read it."""
        self._db.execute("UPDATE subreddits SET log_read = ? WHERE name = ?", (until, subreddit))

    def set_bots(self, subreddit: str, bots: Collection[str]) -> None:
        """Note which accounts count as bots. If that has changed, the mod log is read again."""
        names = as_json(sorted(bots))
        self._db.execute(
            "UPDATE subreddits SET bots = ?, log_read = NULL WHERE name = ? AND bots IS NOT ?",
            (names, subreddit, names),
        )
