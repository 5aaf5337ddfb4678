"""The reports and early warnings that were filed, are to be, or would have been."""

import msgspec
from msgspec.structs import astuple

from bot.comment import DAY, Comment
from bot.report import History, Report
from bot.store.tables import Tables, columns, slots

# A report uses up its comment unless it never left the bot.
_FILED = "status != 'held' AND NOT (status = 'dropped' AND attempts = 0)"


class Reports(Tables):
    def upsert(self, report: Report) -> None:
        self._db.execute(
            f"INSERT OR REPLACE INTO reports ({columns(Report)}) VALUES ({slots(Report)})",
            astuple(report),
        )

    def waiting(self) -> list[Report]:
        return self._select(Report, "reports WHERE status = 'waiting' ORDER BY at, id")

    def since(self, subreddit: str, since: float) -> list[Report]:
        query = "reports WHERE subreddit = ? AND (at > ? OR status = 'waiting') ORDER BY at"
        return self._select(Report, query, subreddit, since)

    def history(
        self, comment: Comment, exchange: str | None, live: bool, now: float | None
    ) -> History:
        """Dry-run and live keep separate budgets. Without a time there is no day to count in."""
        row = self._db.execute(
            f"""WITH today AS (
                    SELECT id, action, submission FROM reports WHERE status != 'held'
                        AND subreddit IS :subreddit AND at > :now - {DAY} AND live = :live
                    UNION SELECT id, action, submission FROM reports WHERE status = 'waiting'
                        AND subreddit IS :subreddit AND live = :live
                )
                SELECT
                    EXISTS (SELECT 1 FROM reports WHERE id = :id AND {_FILED}),
                    EXISTS (SELECT 1 FROM reports WHERE exchange = :exchange AND {_FILED}),
                    count(*) FILTER (WHERE action = 'report'),
                    count(*) FILTER (WHERE action = 'report' AND submission = :submission),
                    count(*) FILTER (WHERE action = 'warn')
                FROM today""",
            msgspec.structs.asdict(comment) | {"exchange": exchange, "live": live, "now": now},
        ).fetchone()
        return History(*row)

    def all(self) -> dict[str, Report]:
        return {report.id: report for report in self._select(Report, "reports")}
