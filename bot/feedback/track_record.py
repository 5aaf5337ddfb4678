"""Put each of the bot's decisions together with what people made of it."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from bot.comment import Comment
from bot.config import Config
from bot.deciding.chains import build_chains
from bot.decision import EDITED_AFTER_REPORT, Decision, Judgement, why_reported
from bot.outcomes.actions import actions_by_comment
from bot.outcomes.case import Case
from bot.outcomes.removals import ruling
from bot.report import Report
from bot.store import Store
from bot.store.marks import text_key
from bot.store.scores import Decided
from models.learning import Lesson

_ONLY_PARENT = Decision("skip", "before_first_start")  # fetched as an earlier turn, never decided
_TYPED = Decision("skip", "typed")


def load_cases(store: Store, config: Config, also: Iterable[str] = ()) -> dict[str, Case]:
    """Gather the comments flagged, marked, labelled or removed under a rule, newest first."""
    actions = actions_by_comment(store, config)
    removed = [name for name, some in actions.items() if any(one.rules for one in some)]
    marks = store.marks.on_comments()
    rows = store.scores.notable([*also, *marks], removed)
    comments = list(store.comments.get([*(row.id for row in rows), *marks]).values())
    chains = {one[-1].id: one for one in build_chains(comments, store.comments.get)}
    titles = store.titles.get(one.submission for one in comments if one.submission)
    reports = store.reports.all()
    rules = cache(config.rules)
    cases = {}
    for row in rows:
        if not (chain := chains.get(row.id)):
            continue  # The daemon has just let it go.
        comment, report = chain[-1], reports.get(row.id)
        title = titles.get(comment.submission or "")
        cases[row.id] = Case(
            judgement=Judgement(chain, row.scores(chain), _decision(row, report), title),
            model=row.model,
            report=report,
            ruling=ruling(actions.get(row.id, []), rules(comment.subreddit).attack_rules or ()),
            marks=marks.get(row.id, ()),
            rewritten=row.rewritten,
        )
    for name in sorted((marks.keys() & chains.keys()) - cases.keys()):
        cases[name] = Case(judgement=Judgement(chains[name], None, _ONLY_PARENT), marks=marks[name])
    attacks = [name for name, case in cases.items() if case.is_attack]
    for name in store.comments.above(attacks) & cases.keys():
        cases[name] = replace(cases[name], attack_followed=True)
    return cases


def load_typed(store: Store) -> dict[str, Case]:
    """Gather the texts that moderators typed and marked, as cases that the bot never decided."""
    cases = {}
    for key, (body, marks) in store.marks.on_texts().items():
        comment = Comment(key, body, created=marks[-1].at)
        cases[key] = Case(judgement=Judgement((comment,), None, _TYPED), marks=marks)
    return cases


def load_lessons(store: Store, config: Config) -> list[Lesson]:
    """Gather all that `learn` may learn from: people's verdicts on texts as they then read.

    A verdict on a typed text overrules those on comments with the same words.
    """
    typed = load_typed(store)
    cases = [*load_cases(store, config).values(), *typed.values()]
    keys = [text_key(case.comment.body or "") for case in cases]
    disputed = {key for key, case in zip(keys, cases, strict=True) if case.disputed}
    return [
        lesson
        for key, case in zip(keys, cases, strict=True)
        if key not in disputed and typed.get(key, case) is case and (lesson := case.lesson)
    ]


def _decision(row: Decided, report: Report | None) -> Decision:
    """Give the decision that flagged the comment, unless a later edit made it an attack."""
    if not report or row.why == EDITED_AFTER_REPORT:
        return Decision(row.action, row.why)
    if report.status == "held":
        return Decision("none", report.note or "", report.reason, held=report.action)
    why = "heating_up" if report.action == "warn" else why_reported(row.always_report)
    return Decision(report.action, why, report.reason)
