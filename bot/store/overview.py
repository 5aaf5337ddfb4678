"""Answer what the pages ask of all comments, each time from an index or a running count."""

from typing import NamedTuple

from bot.comment import DAY
from bot.store.scores import LIKELY_TO_TURN
from bot.store.tables import WITHOUT_TEXT, Tables
from models.serving.folder import LOWEST_THRESHOLD

_READABLE = f"body IS NOT NULL AND body NOT IN ({WITHOUT_TEXT}) AND NOT notice"


class Tally(NamedTuple):
    """The scored comments that were posted in one subreddit within one hour."""

    subreddit: str | None
    comments: int
    first: float | None  # None for the comments that do not say when they were posted
    last: float | None


class Overview(Tables):
    def tallies(self) -> list[Tally]:
        """List the counts of all scored comments, oldest first."""
        query = "SELECT nullif(subreddit, ''), comments, first, last FROM tallies ORDER BY first"
        return [Tally(*row) for row in self._db.execute(query)]

    def near_misses(self, above: float, limit: int) -> list[str]:
        """List the readable comments with the highest scores among those never flagged."""
        return self._column(
            f"""SELECT id FROM comments WHERE attack >= ? AND attack >= {LOWEST_THRESHOLD}
                AND {_READABLE} AND id NOT IN (SELECT id FROM reports)
                ORDER BY attack DESC LIMIT ?""",
            above,
            limit,
        )

    def likely_to_turn(self, now: float, limit: int) -> list[str]:
        """List each submission's riskiest exchange of the last day, of those with no report."""
        return self._column(
            f"""SELECT id FROM (
                    SELECT id, max(risk) AS risk FROM comments
                    WHERE risk >= {LIKELY_TO_TURN} AND created > ? AND {_READABLE}
                        AND id NOT IN (SELECT id FROM reports WHERE action = 'report')
                    GROUP BY submission
                ) ORDER BY risk DESC LIMIT ?""",
            now - DAY,
            limit,
        )
