"""Each decision together with what people made of it."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from bot.case import Case
from bot.chains import build_chains
from bot.comment import Comment
from bot.config import Config
from bot.policy import Decision
from bot.records import Report, Verdict
from bot.rulings import ruling
from bot.store.people import People
from bot.store.posts import Posts
from bot.store.scores import stored_scores
from bot.store.tables import AMONG, as_json
from models.learning import Lesson

_WHY = {"report": "over_threshold", "warn": "heating_up"}


class Cases(People, Posts):
    def comments(self, ids: Iterable[str]) -> dict[str, Comment]:
        found = self._select(Comment, f"comments WHERE id {AMONG}", as_json(ids))
        return {comment.id: comment for comment in found}

    def cases(self, config: Config, also: Iterable[str] = ()) -> dict[str, Case]:
        """Those flagged, marked, labelled an attack or removed under a rule, newest first."""
        actions = self.actions()
        removed = [name for name, some in actions.items() if any(one.rules for one in some)]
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
        ).fetchall()
        comments = self.comments(row[0] for row in rows)
        chains = {one[-1].id: one for one in build_chains(list(comments.values()), self.comments)}
        topics = self.topics(one.submission for one in comments.values() if one.submission)
        reports = {report.id: report for report in self._select(Report, "reports")}
        rules = cache(config.rules)
        cases = {}
        for name, attack, risk, spans, heat, action, why, model, mark, marked, rewritten in rows:
            if not (chain := chains.get(name)):
                continue  # The daemon has just let it go.
            comment, report = chain[-1], reports.get(name)
            verdict = Verdict(
                chain,
                None if attack is None else stored_scores(chain, attack, risk, spans, heat),
                _decision(report) if report else Decision(action, why),
                topics.get(comment.submission or ""),
            )
            cases[name] = Case(
                verdict=verdict,
                model=model,
                report=report,
                ruling=ruling(actions.get(name, []), rules(comment.subreddit).attack_rules or ()),
                mark=mark,
                marked=marked,
                rewritten=rewritten,
            )
        attacks = [name for name, case in cases.items() if case.is_attack]
        for name in self._above(attacks) & cases.keys():
            cases[name] = replace(cases[name], attack_followed=True)
        return cases

    def human_verdicts(self, config: Config) -> list[Lesson]:
        """All that `learn` may learn from: what people said of texts as they then read."""
        taught = filter(None, (case.lesson for case in self.cases(config).values()))
        typed = self.corrections()
        return [
            *(lesson for lesson in taught if lesson.text not in typed),
            *(Lesson(text, is_attack, None) for text, is_attack in typed.items()),
        ]

    def _above(self, ids: Iterable[str]) -> set[str]:
        """The comments that these answer, at any remove."""
        query = f"""WITH RECURSIVE above (id) AS (
                        SELECT parent FROM comments WHERE id {AMONG}
                        UNION SELECT parent FROM comments JOIN above USING (id)
                    ) SELECT id FROM above"""
        return set(self._column(query, as_json(ids)))


def _decision(report: Report) -> Decision:
    """As it was when the comment was flagged. An edit since may have led to another."""
    if report.status == "held":
        return Decision("none", report.note or "", report.reason, held=report.action)
    return Decision(report.action, _WHY[report.action], report.reason)
