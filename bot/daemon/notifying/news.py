"""Find what the team has not been told yet. It all comes from the store, so no crash loses any."""

from collections.abc import Iterator

from bot.comment import DAY
from bot.config import Config
from bot.daemon.notifying import wording
from bot.daemon.notifying.outbox import News
from bot.deciding.reason import attack_reason
from bot.feedback.track_record import load_cases
from bot.report import Report
from bot.store import Store
from bot.store.subreddits import Followed

_WEEK = 7 * DAY


def stopping(subreddit: str, problem: str) -> News:
    return News("failures", "failing", "", f"r/{subreddit}: the bot is stopping. {problem}")


def health(store: Store, subreddit: str, problem: str | None) -> Iterator[News]:
    """Tell once that a subreddit has a problem, and once that it no longer has."""
    was_failing = store.messages.told(subreddit, "failing")
    if problem and not was_failing:
        text = f"r/{subreddit} is failing, and the bot keeps trying. {problem}"
        yield News("failures", "failing", "", text)
    elif was_failing and not problem:
        yield News(
            "failures", "recovered", "", f"r/{subreddit} has recovered: the bot works again."
        )
        store.messages.forget_told(subreddit, "failing", was_failing)


def happenings(store: Store, config: Config, followed: Followed, now: float) -> Iterator[News]:
    """Tell of a dry-run's reports, of budgets, of edits and of the week."""
    reports = store.reports.since(followed.name, now - DAY)
    yield from _dry_run(store, followed.name, reports)
    yield from _held_back(store, followed.name, reports, now)
    yield from _edits(store, config, followed.name)
    yield from _summary(store, config, followed, now)


def _dry_run(store: Store, subreddit: str, reports: list[Report]) -> Iterator[News]:
    told = store.messages.told(subreddit, "dry_run")
    for one in reports:
        if one.status == "dry_run" and one.reason and one.id not in told:
            yield News("dry_run", "dry_run", one.id, wording.would_file(one), one.quoted, one.quote)


def _held_back(store: Store, subreddit: str, reports: list[Report], now: float) -> Iterator[News]:
    """Tell of a submission's budget once, and of the day's budget at most once a day."""
    told = store.messages.told(subreddit, "held_back")
    quiet = {subject for subject, at in told.items() if subject or at > now - DAY}
    for one in reports:
        subject = (one.submission or "") if one.note == "submission_budget" else ""
        if (one.status, one.action) == ("held", "report") and subject not in quiet:
            quiet.add(subject)
            title = store.titles.get([one.submission or ""]).get(one.submission or "")
            yield News("held_back", "held_back", subject, wording.held_back(one, title))


def _edits(store: Store, config: Config, subreddit: str) -> Iterator[News]:
    """Tell of each edit once. After a moderator has dealt with it, a further one is news again."""
    told, edited = store.messages.told(subreddit, "edits"), store.scores.edited_after_report()
    store.messages.forget_told(subreddit, "edits", told.keys() - edited)
    comments = store.comments.get(set(edited) - told.keys()).values()
    if new := [one.id for one in comments if one.subreddit == subreddit]:
        cases = load_cases(store, config)
        for case in (cases[name] for name in new):
            if (scores := case.judgement.scores) and scores.spans:
                span, name = scores.spans[0], case.comment.id
                text = wording.edited(case.comment, attack_reason(span, config.rules(subreddit)))
                yield News("edits", "edits", name, text, name, span.text)


def _summary(store: Store, config: Config, followed: Followed, now: float) -> Iterator[News]:
    """Sum up the last 7 days, each time that the bot has followed a subreddit for another week."""
    week = int((now - (followed.first_start or now)) // _WEEK)
    if week > 0 and str(week) not in store.messages.told(followed.name, "summary"):
        cases = [
            one
            for one in load_cases(store, config).values()
            if one.comment.subreddit == followed.name
            if max(one.comment.created or 0, one.comment.edited) >= now - _WEEK
        ]
        text = wording.summary(followed.name, cases, live=followed.live)
        yield News("summary", "summary", str(week), text)
