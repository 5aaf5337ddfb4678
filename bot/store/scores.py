"""Scores as they are stored, and the questions that are asked of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import replace

from bot.comment import DAY, Comment
from bot.decision import Action, Judgement
from bot.moderation import Mark
from bot.store.tables import AMONG, WITHOUT_TEXT, Tables, as_json
from models.serving.scores import Scores, Span

LIKELY_TO_TURN = 0.5
_READABLE = f"body IS NOT NULL AND body NOT IN ({WITHOUT_TEXT}) AND NOT notice"


class Scored(NamedTuple):
    created: float | None
    attack: float
    submission: str | None
    model: str  # the id of the weights


class Decided(NamedTuple):
    """What is stored of a comment's latest decision, and any mark on it."""

    id: str
    attack: float | None
    risk: float | None
    spans: str | None
    heat: str | None
    action: Action
    why: str
    model: str | None
    mark: Mark | None
    marked: float | None
    rewritten: float  # when its author last changed it

    def scores(self, chain: Sequence[Comment]) -> Scores | None:
        """Put the stored scores together again, with whatever words the chain still has."""
        if self.attack is None:
            return None
        spans = msgspec.json.decode(self.spans or "[]", type=tuple[Span, ...])
        scores = Scores(self.attack, spans, self.risk)
        heat = msgspec.json.decode(self.heat or "null", type=_Heat | None)
        if not heat or -heat.turn > len(chain) or heat.checksum != _checksum(chain[heat.turn]):
            return scores
        words = (chain[heat.turn].body or "")[heat.span.start : heat.span.end]
        trigger = replace(heat.span, text=words)
        return replace(scores, trigger=trigger, trigger_turn=len(chain) + heat.turn)


class _Heat(msgspec.Struct, array_like=True):
    """A trigger without its words, which may be another comment's and must go when they do."""

    turn: int  # -1 is the newest
    checksum: int  # of that turn's text, which an edit may since have changed
    span: Span


def _checksum(comment: Comment) -> int:
    return crc32((comment.body or "").encode())


def _heat(judgement: Judgement) -> str | None:
    scores = judgement.scores
    if not (scores and scores.trigger):
        return None
    if (scores.risk or 0) < LIKELY_TO_TURN and not judgement.decision.reason:
        return None
    turn = scores.trigger_turn - len(judgement.chain)
    heat = _Heat(turn, _checksum(judgement.chain[turn]), replace(scores.trigger, text=""))
    return msgspec.json.encode(heat).decode()


class StoredScores(Tables):
    def record(self, judgement: Judgement, now: float | None, model: str) -> None:
        """A comment that is skipped after an edit keeps the score that it had."""
        scores, decision = judgement.scores, judgement.decision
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
                _heat(judgement),
                decision.action,
                decision.why,
                judgement.comment.id,
            ),
        )

    def notable(self, also: Iterable[str], removed: Iterable[str]) -> list[Decided]:
        """List the flagged, marked and labelled comments, and the named ones, newest first.

        Of those `removed`, only the ones posted since the bot first started are listed.
        """
        rows = self._db.execute(
            f"""SELECT id, attack, risk, spans, heat, action, why, model, mark, marked,
                    max(edited, iif(stored > decided, stored, 0))
                FROM comments LEFT JOIN subreddits ON name = subreddit
                WHERE why NOT NULL AND (
                    id IN (SELECT id FROM reports) OR mark NOT NULL OR label = 'attack'
                    OR id {AMONG} OR (id {AMONG} AND coalesce(created >= first_start, 1))
                )
                ORDER BY created DESC, id DESC""",
            (as_json(also), as_json(removed)),
        )
        return [Decided(*row) for row in rows]

    def count_by_subreddit(self) -> Counter[str | None]:
        query = "SELECT subreddit, count(*) FROM comments WHERE attack NOT NULL GROUP BY 1"
        return Counter(dict(self._db.execute(query)))

    def oldest_first(self, subreddit: str | None) -> Iterator[Scored]:
        """List the scores from the bot's first start on. None stands for every subreddit."""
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
