"""Keep the scores, and answer the questions that are asked of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bot.comment import Comment
from bot.decision import EDITED_AFTER_REPORT, Action, Judgement, has_listed_words
from bot.store.tables import AMONG, Tables, as_json
from models.serving.folder import LOWEST_THRESHOLD
from models.serving.scores import Scores, Span

LIKELY_TO_TURN = 0.5
_SCORED = """SELECT created, attack, submission, model, id, subreddit, grave, settled,
                 why = 'approved', always_report
             FROM comments LEFT JOIN subreddits ON name = subreddit
             WHERE NOT notice AND coalesce(created >= first_start, 1)"""
_SCORED_IN = "attack NOT NULL AND (?1 IS NULL OR subreddit = ?1)"
_TICKS = 2**22  # in a second; a float tells no finer time since 2004
_MOMENTS = f"""
    SELECT coalesce(CAST(created * {_TICKS} AS INTEGER), -1) AS tick, model = ?2 AS own, id
    FROM comments WHERE NOT notice AND {_SCORED_IN}
        AND coalesce(created >= (SELECT first_start FROM subreddits WHERE name = ?1), 1)"""


class Timeline(NamedTuple):
    """When each scored comment was posted, oldest first, and whether given weights scored it."""

    created: NDArray[np.float64]  # NaN where it is not known
    own: NDArray[np.bool_]


class Scored(NamedTuple):
    """What is needed to tell whether some threshold would have reported a comment."""

    created: float | None
    attack: float
    submission: str | None
    model: str  # the id of the weights
    id: str
    subreddit: str | None = None
    grave: bool = False
    settled: float | None = None  # when a moderator dealt with it
    approved: bool = False  # before the bot read it
    always_report: bool = False  # it has listed words, so it is reported at any threshold


class Candidates(NamedTuple):
    """The comments that score highly enough to matter, out of a longer stretch of traffic."""

    scored: list[Scored]  # oldest first
    until: float  # when the stretch ends


class Decided(NamedTuple):
    """What is stored of a comment's latest decision."""

    id: str
    attack: float | None
    risk: float | None
    spans: str | None
    heat: str | None
    action: Action
    why: str
    model: str | None
    grave: bool
    rewritten: float  # when its author last changed it
    always_report: bool

    def scores(self, chain: Sequence[Comment]) -> Scores | None:
        """Put the stored scores together again, with whatever words the chain still has."""
        if self.attack is None:
            return None
        spans = _SPANS.decode(self.spans or "[]")
        scores = Scores(self.attack, spans, self.risk, grave=bool(self.grave))
        heat = _HEAT.decode(self.heat) if self.heat else None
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


_SPANS, _HEAT = msgspec.json.Decoder(tuple[Span, ...]), msgspec.json.Decoder(_Heat)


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
        """Store a judgement. A comment that is skipped after an edit keeps the score it had."""
        scores, decision = judgement.scores, judgement.decision
        self._db.execute(
            """UPDATE comments SET due = 0, decided = coalesce(decided, ?),
               attack = coalesce(?, attack), model = coalesce(?, model), grave = coalesce(?, grave),
               risk = ?, spans = ?, heat = ?, action = ?, why = ?, always_report = ?
               WHERE id = ?""",
            (
                now,
                scores.attack if scores else None,
                model if scores else None,
                scores.grave if scores else None,
                scores.risk if scores else None,
                as_json(scores.spans) if scores and scores.spans else None,
                _heat(judgement),
                decision.action,
                decision.why,
                has_listed_words(scores),
                judgement.comment.id,
            ),
        )

    def notable(self, also: Iterable[str], removed: Iterable[str]) -> list[Decided]:
        """List the flagged and labelled comments, and the named ones, newest first.

        Of those `removed`, only the ones posted since the bot first started are listed.
        """
        rows = self._db.execute(
            f"""SELECT id, attack, risk, spans, heat, action, why, model, grave,
                    max(edited, iif(stored > decided, stored, 0)), always_report
                FROM comments WHERE why NOT NULL AND id IN (
                    SELECT id FROM reports
                    UNION SELECT id FROM comments WHERE label = 'attack'
                    UNION SELECT value FROM json_each(?)
                    UNION SELECT id FROM comments LEFT JOIN subreddits ON name = subreddit
                    WHERE id {AMONG} AND coalesce(created >= first_start, 1)
                )
                ORDER BY created DESC, id DESC""",
            (as_json(also), as_json(removed)),
        )
        return [Decided(*row) for row in rows]

    def oldest_first(self, subreddit: str | None) -> Iterator[Scored]:
        """List the scores from the bot's first start on. None stands for every subreddit."""
        query = f"{_SCORED} AND {_SCORED_IN} ORDER BY 1, id"
        return (Scored(*row) for row in self._db.execute(query, (subreddit,)))

    def timeline(self, subreddit: str | None, model: str) -> Timeline:
        """List just the moments of a subreddit's scores. They come as text, as rows are slow."""
        lists = self._db.execute(
            f"""SELECT group_concat(tick) FILTER (WHERE own),
                    group_concat(tick) FILTER (WHERE own IS NOT 1) FROM ({_MOMENTS})""",
            (subreddit, model),
        )
        ours, others = (np.fromstring(one or "", np.int64, sep=",") for one in lists.fetchone())
        ticks = np.concatenate([ours, others])
        order = np.argsort(ticks, kind="stable")
        ticks, own = ticks[order], order < len(ours)
        # Where two sets of weights share a moment, the comment with the lowest id comes first.
        if shared := ticks[1:][(np.diff(ticks) == 0) & np.diff(own)].tolist():
            others_first = self._column(
                f"""SELECT tick FROM (
                        SELECT tick, own, min(id) FROM ({_MOMENTS}) WHERE tick {AMONG} GROUP BY tick
                    ) WHERE own IS NOT 1""",
                subreddit,
                model,
                as_json(shared),
            )
            own[np.searchsorted(ticks, others_first)] = False
            own[np.searchsorted(ticks, others_first, side="right") - 1] = True
        return Timeline(np.where(ticks < 0, np.nan, ticks / _TICKS), own)

    def candidates(self, floor: float) -> Candidates:
        """Gather the scores from `floor` up, and of listed words, since the bot's first start."""
        query = f"""{_SCORED} AND attack >= {LOWEST_THRESHOLD} AND attack >= ?
                    UNION {_SCORED} AND always_report ORDER BY 1, id"""
        until = self._value(
            """SELECT max((SELECT max(created) FROM comments WHERE listed AND subreddit IS name))
               FROM (SELECT DISTINCT nullif(subreddit, '') AS name FROM tallies)"""
        )
        return Candidates([Scored(*row) for row in self._db.execute(query, (floor,))], until or 0)

    def last_decided(self) -> float:
        return float(self._value("SELECT coalesce(max(decided), 0) FROM comments"))

    def edited_after_report(self) -> list[str]:
        """List the attacks that Reddit takes no report of, and that no moderator has seen."""
        return self._column(
            """SELECT id FROM comments WHERE id IN (SELECT id FROM reports) AND why = ?
               AND coalesce(settled, 0) <= stored AND NOT (approved OR removed) ORDER BY stored""",
            EDITED_AFTER_REPORT,
        )
