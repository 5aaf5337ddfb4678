"""Keep the reports and early warnings that were filed, are to be, or would have been."""

from collections.abc import Iterable

from msgspec.structs import astuple

from bot.comment import DAY, Comment
from bot.report import COUNTED, Claim, History, Report
from bot.store.tables import AMONG, REACHABLE, Tables, as_json, columns, slots

_COUNTED = f"status IN {COUNTED}"
# What a dry-run would have filed has not used up the comment's one report on Reddit.
_FILED = "(status = 'sent' OR status = 'dry_run' AND NOT :live)"
_TODAY = f"subreddit IS :subreddit AND live = :live AND at > :now - {DAY}"
_WAITING = "subreddit IS :subreddit AND live = :live AND status = 'waiting'"
# Naming `status != 'held'` lets SQLite use the index of recent reports.
_COUNTING = f"""SELECT id, action FROM reports WHERE {_TODAY} AND status != 'held' AND {_COUNTED}
                UNION SELECT id, action FROM reports WHERE {_WAITING}"""
_HELD = f"SELECT id, action FROM reports WHERE {_TODAY} AND status = 'held'"
# A waiting report may yet reach the queue, if its comment was edited after a moderator saw it.
_SETTLED = "(status != 'waiting' AND coalesce(settled >= at, 0))"


class Reports(Tables):
    def upsert(self, report: Report) -> None:
        self._db.execute(
            f"INSERT OR REPLACE INTO reports ({columns(Report)}) VALUES ({slots(Report)})",
            astuple(report),
        )

    def reword(self, report: Report) -> bool:
        """Give this report's words to a like one that is waiting, and say whether there was one."""
        changed = self._db.execute(
            """UPDATE reports SET reason = ?, quote = ?, quoted = ?
               WHERE id = ? AND action = ? AND status = 'waiting'""",
            (report.reason, report.quote, report.quoted, report.id, report.action),
        )
        return bool(changed.rowcount)

    def release(self, comment: str, status: str, now: float) -> Report:
        """Let a held report go, and return it as it now is."""
        with self.transaction():
            self._db.execute(
                "UPDATE reports SET status = ?, note = NULL, at = ?, queued = ? WHERE id = ?",
                (status, now, now, comment),
            )
            self._db.execute(
                """UPDATE comments SET action = 'report',
                   why = iif(always_report, 'always_report', 'over_threshold') WHERE id = ?""",
                (comment,),
            )
        return self.get(comment)

    def get(self, comment: str) -> Report:
        return self._select(Report, "reports WHERE id = ?", comment)[0]

    def of_author(self, comment: Comment, live: bool, since: float, limit: int) -> dict[str, bool]:
        """List the author's latest other reports, with whether a person may have dismissed each.

        Once the bot is live, what it would have filed in a dry-run is left out.
        """
        rows = self._db.execute(
            """SELECT id, approved OR EXISTS (SELECT 1 FROM marks WHERE comment = c.id)
                   OR EXISTS (SELECT 1 FROM moderation WHERE comment = c.id AND NOT removes)
               FROM comments c JOIN reports USING (id)
               WHERE author = ? COLLATE NOCASE AND c.subreddit IS ? AND reported > ? AND id != ?
                   AND live >= ?
               ORDER BY reported DESC LIMIT ?""",
            (comment.author, comment.subreddit, since, comment.id, live, limit),
        )
        return dict(rows)

    def released(self, held: Iterable[str]) -> set[str]:
        """Find which of the reports that were held back have since gone out."""
        query = f"SELECT id FROM reports WHERE id {AMONG} AND {_COUNTED}"
        return set(self._column(query, as_json(held)))

    def waiting(self) -> list[Report]:
        """List those still to be sent: the least tried first, then the grave, then the oldest."""
        return self._select(
            Report,
            """reports WHERE status = 'waiting'
               ORDER BY attempts, (SELECT NOT grave FROM comments WHERE id = reports.id), at, id""",
        )

    def unsent(self, subreddit: str, since: float) -> list[Report]:
        """List those that may yet go out: the waiting ones, and those held back since then."""
        query = "reports WHERE subreddit = ? AND (status = 'waiting' OR status = 'held' AND at > ?)"
        return self._select(Report, query, subreddit, since)

    def since(self, subreddit: str, since: float) -> list[Report]:
        query = "reports WHERE subreddit = ? AND (at > ? OR status = 'waiting') ORDER BY at"
        return self._select(Report, query, subreddit, since)

    def unsettled(self, since: float, limit: int) -> list[str]:
        """List the newly flagged comments that no moderator has dealt with, the held ones last."""
        return self._column(
            f"""SELECT id FROM reports JOIN comments USING (id)
                WHERE at > ? AND status IN ('sent', 'dry_run', 'held') AND NOT {_SETTLED}
                    AND id IN (SELECT id FROM reports WHERE {REACHABLE})
                ORDER BY status = 'held', at DESC LIMIT ?""",
            since,
            limit,
        )

    def subreddits_holding(self, since: float) -> list[str | None]:
        query = "SELECT DISTINCT subreddit FROM reports WHERE status = 'held' AND at > ?"
        return self._column(query, since)

    def claims(
        self, subreddit: str | None, live: bool, now: float
    ) -> list[tuple[Claim, bool, bool]]:
        """List the day's reports of attacks, oldest first, with whether each is held and settled.

        One that is waiting counts as filed now. A held one is left out if its words have changed.
        """
        rows = self._db.execute(
            f"""SELECT id, iif(status = 'waiting', :now, at), r.submission, attack, grave,
                    status = 'held', {_SETTLED}
                FROM ({_COUNTING} UNION {_HELD}) JOIN reports r USING (id) JOIN comments USING (id)
                WHERE r.action = 'report' AND (status != 'held' OR reason NOT NULL AND NOT due)
                ORDER BY 2, 1""",
            {"subreddit": subreddit, "live": live, "now": now},
        )
        return [(Claim(*claim), held, settled) for *claim, held, settled in rows]

    def history(
        self, comment: Comment, exchange: str | None, live: bool, now: float | None
    ) -> History:
        """Gather what was filed on a comment and its exchange, and count the day's warnings."""
        row = self._db.execute(
            f"""SELECT
                    EXISTS (SELECT 1 FROM reports WHERE id = :id AND {_FILED}),
                    EXISTS (SELECT 1 FROM reports r JOIN comments USING (id) WHERE id = :id
                            AND {_FILED} AND (r.action = 'warn' OR settled NOT NULL)),
                    (SELECT action FROM reports WHERE id = :id AND status = 'waiting'),
                    EXISTS (SELECT 1 FROM reports WHERE exchange = :exchange AND id != :id
                            AND ({_FILED} OR status = 'waiting')),
                    (SELECT count(*) FROM ({_COUNTING}) WHERE action = 'warn')""",
            {"id": comment.id, "subreddit": comment.subreddit}
            | {"exchange": exchange, "live": live, "now": now},
        ).fetchone()
        return History(*row)

    def all(self) -> dict[str, Report]:
        return {report.id: report for report in self._select(Report, "reports")}
