"""Word the messages. Whatever came from Reddit's users is made harmless to any chat first."""

import re
from collections import Counter
from collections.abc import Collection

from bot.comment import Comment, Title
from bot.deciding.policy import EXPLAINED
from bot.deciding.reason import UNSAFE
from bot.feedback.scorecard import scorecard
from bot.outcomes.case import Case
from bot.report import Report
from models.text.own_words import unescaped

_LISTED = 3  # threads, and users, in a summary
_LONGEST_TITLE = 100
# Chats differ in how they escape, so each active character gives way to its full-width twin.
_ACTIVE = re.compile(r"[@#*~`|\\\[\]<>]|:(?=\S)|(?<![^\W_])_|_(?![^\W_])")
_FULL_WIDTH = 0xFEE0
_DOT = re.compile(r"(?<=\w)[.。．](?=\w)")


def inert(text: str) -> str:
    """Give one line that reads the same, but can ping nobody, format nothing and link nowhere."""
    text = _ACTIVE.sub(lambda mark: chr(ord(mark[0]) + _FULL_WIDTH), UNSAFE.sub(" ", text))
    return _DOT.sub("[.]", text)


def would_file(report: Report) -> str:
    verb = "report" if report.action == "report" else "give an early warning"
    link = Comment(report.id, None, submission=report.submission).url
    return f"r/{report.subreddit}, dry-run: would {verb}\n{inert(report.reason or '')}\n{link}"


def held_back(report: Report, title: Title | None) -> str:
    return (
        f"r/{report.subreddit}: reports are held back, because {EXPLAINED[report.note or '']}."
        f" They go out when there is room.\n{_thread(report.submission, title)}"
    )


def edited(comment: Comment, reason: str) -> str:
    return (
        f"r/{comment.subreddit}: a comment was edited into an attack after its report, and Reddit"
        f" takes no second one. Please have a look.\n{inert(reason)}\n{comment.url}"
    )


def summary(subreddit: str, cases: Collection[Case], *, live: bool) -> str:
    """Sum up a week's cases: the score, and the threads and users with most reports."""
    lines = [f"r/{subreddit}: the last 7 days{'' if live else ' (dry-run)'}"]
    lines += [f"{label}: {value} ({counts})" for label, value, counts in scorecard(cases).figures()]
    reported = [one for one in cases if one.filed == "report" and one.outcome != "dismissed"]
    titles = {one.comment.submission: one.judgement.title for one in reported}
    if threads := Counter(one.comment.submission for one in reported).most_common(_LISTED):
        lines.append("Threads with most reports:")
        lines += [f"{count} in {_thread(name, titles[name])}" for name, count in threads]
    if users := Counter(filter(None, (one.comment.author for one in reported))):
        counted = (f"u/{inert(name)} ({count})" for name, count in users.most_common(_LISTED))
        lines.append(f"Users with most reports: {', '.join(counted)}")
    return "\n".join(lines)


def _thread(submission: str | None, title: Title | None) -> str:
    link = Comment("", None, submission=submission).url
    text = unescaped(title.text)[:_LONGEST_TITLE] if title and title.text else ""
    return f'"{inert(text)}" {link}' if text else f"{link}"
