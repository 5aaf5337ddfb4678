"""Each decision together with what people made of it."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from bot.config import Config
from bot.deciding.chains import build_chains
from bot.decision import Decision, Judgement
from bot.outcomes.actions import actions_by_comment
from bot.outcomes.case import Case
from bot.outcomes.removals import ruling
from bot.report import Report
from bot.store import Store
from models.learning import Lesson

_WHY = {"report": "over_threshold", "warn": "heating_up"}


def load_cases(store: Store, config: Config, also: Iterable[str] = ()) -> dict[str, Case]:
    """Gather the comments flagged, marked, labelled or removed under a rule, newest first."""
    actions = actions_by_comment(store)
    removed = [name for name, some in actions.items() if any(one.rules for one in some)]
    rows = store.scores.notable(also, removed)
    comments = list(store.comments.get(row.id for row in rows).values())
    chains = {one[-1].id: one for one in build_chains(comments, store.comments.get)}
    titles = store.titles.get(one.submission for one in comments if one.submission)
    reports = store.reports.all()
    rules = cache(config.rules)
    cases = {}
    for row in rows:
        if not (chain := chains.get(row.id)):
            continue  # The daemon has just let it go.
        comment, report = chain[-1], reports.get(row.id)
        decision = _decision(report) if report else Decision(row.action, row.why)
        title = titles.get(comment.submission or "")
        cases[row.id] = Case(
            judgement=Judgement(chain, row.scores(chain), decision, title),
            model=row.model,
            report=report,
            ruling=ruling(actions.get(row.id, []), rules(comment.subreddit).attack_rules or ()),
            mark=row.mark,
            marked=row.marked,
            rewritten=row.rewritten,
        )
    attacks = [name for name, case in cases.items() if case.is_attack]
    for name in store.comments.above(attacks) & cases.keys():
        cases[name] = replace(cases[name], attack_followed=True)
    return cases


def load_lessons(store: Store, config: Config) -> list[Lesson]:
    """Gather all that `learn` may learn from: people's verdicts on texts as they then read."""
    taught = filter(None, (case.lesson for case in load_cases(store, config).values()))
    typed = store.marks.texts()
    return [
        *(lesson for lesson in taught if lesson.text not in typed),
        *(Lesson(text, is_attack, None) for text, is_attack in typed.items()),
    ]


def _decision(report: Report) -> Decision:
    """Give the decision that flagged the comment. An edit since may have led to another."""
    if report.status == "held":
        return Decision("none", report.note or "", report.reason, held=report.action)
    return Decision(report.action, _WHY[report.action], report.reason)
