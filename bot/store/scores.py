"""Scores as they are stored, and the questions that are asked of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from zlib import crc32

import msgspec
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.records import Scored, Verdict
from bot.store.tables import Tables, as_json
from models.scores import Scores, Span

LIKELY_TO_TURN = 0.5
_READABLE = "body IS NOT NULL AND body NOT IN ('[removed]', '[deleted]') AND NOT notice"


class _Heat(msgspec.Struct, array_like=True):
    """A trigger without its words, which may be another comment's and must go when they do."""

    turn: int  # -1 is the newest
    checksum: int  # of that turn's text, which an edit may since have changed
    span: Span


def _checksum(comment: Comment) -> int:
    return crc32((comment.body or "").encode())


def _heat(verdict: Verdict) -> str | None:
    scores = verdict.scores
    if not (scores and scores.trigger):
        return None
    if (scores.risk or 0) < LIKELY_TO_TURN and not verdict.decision.reason:
        return None
    turn = scores.trigger_turn - len(verdict.chain)
    heat = _Heat(turn, _checksum(verdict.chain[turn]), replace(scores.trigger, text=""))
    return msgspec.json.encode(heat).decode()


def stored_scores(
    chain: Sequence[Comment], attack: float, risk: float | None, spans: str | None, heat: str | None
) -> Scores:
    scores = Scores(attack, msgspec.json.decode(spans or "[]", type=tuple[Span, ...]), risk)
    found = msgspec.json.decode(heat or "null", type=_Heat | None)
    if not found or -found.turn > len(chain) or found.checksum != _checksum(chain[found.turn]):
        return scores
    words = (chain[found.turn].body or "")[found.span.start : found.span.end]
    return replace(
        scores, trigger=replace(found.span, text=words), trigger_turn=len(chain) + found.turn
    )


class StoredScores(Tables):
    def record(self, verdict: Verdict, now: float | None, model: str) -> None:
        """A comment that is skipped after an edit keeps the score that it had."""
        scores, decision = verdict.scores, verdict.decision
        self._db.execute(
            """UPDATE comments SET due = 0, decided = coalesce(decided, ?),
               attack = coalesce(?, attack), model = coalesce(?, model), risk = ?, spans = ?,
               heat = ?, action = ?, why = ? WHERE id = ?""",
            (
                now,
                scores.attack if scores else None,
                model if scores else None,
                scores.risk if scores else None,
                as_json(scores.spans) if scores and scores.spans else None,
                _heat(verdict),
                decision.action,
                decision.why,
                verdict.comment.id,
            ),
        )

    def scored_by_subreddit(self) -> Counter[str | None]:
        query = "SELECT subreddit, count(*) FROM comments WHERE attack NOT NULL GROUP BY 1"
        return Counter(dict(self._db.execute(query)))

    def scored(self, subreddit: str | None) -> Iterator[Scored]:
        """Oldest first, from the bot's first start on. None stands for every subreddit."""
        rows = self._db.execute(
            """SELECT created, attack, submission, model
               FROM comments LEFT JOIN subreddits ON name = subreddit
               WHERE attack NOT NULL AND NOT notice AND (?1 IS NULL OR subreddit = ?1)
                   AND coalesce(created >= first_start, 1)
               ORDER BY created""",
            (subreddit,),
        )
        return (Scored(*row) for row in rows)

    def near_misses(self, above: float, limit: int) -> list[str]:
        return self._column(
            f"""SELECT id FROM comments WHERE attack >= ? AND {_READABLE}
                AND id NOT IN (SELECT id FROM reports) ORDER BY attack DESC LIMIT ?""",
            above,
            limit,
        )

    def likely_to_turn(self, now: float, limit: int) -> list[str]:
        """The riskiest exchange of each submission in the last day, of those with no report."""
        return self._column(
            f"""SELECT id FROM (
                    SELECT id, max(risk) AS risk FROM comments
                    WHERE risk >= ? AND created > ? AND {_READABLE}
                        AND id NOT IN (SELECT id FROM reports WHERE action = 'report')
                    GROUP BY submission
                ) ORDER BY risk DESC LIMIT ?""",
            LIKELY_TO_TURN,
            now - DAY,
            limit,
        )

    def first_used(self, subreddit: str, key: str, threshold: float) -> str | None:
        """The weights that a threshold was calibrated for, or else first run with."""
        query = "SELECT min(model) FROM thresholds WHERE subreddit = ? AND key = ? AND value = ?"
        model: str | None = self._value(query, subreddit, key, threshold)
        return model

    def calibrated(self, subreddit: str, threshold: float, model: str) -> None:
        self._db.execute(
            "REPLACE INTO thresholds VALUES (?, 'attack_threshold', ?, ?)",
            (subreddit, threshold, model),
        )

    def use(self, subreddit: str, thresholds: dict[str, float], model: str) -> None:
        with self.transaction():
            self._db.execute("UPDATE subreddits SET weights = ? WHERE name = ?", (model, subreddit))
            self._db.conn.executemany(
                "INSERT OR IGNORE INTO thresholds VALUES (?, ?, ?, ?)",
                [(subreddit, key, value, model) for key, value in thresholds.items()],
            )
