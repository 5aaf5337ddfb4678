"""Log to standard error, readably on a terminal and otherwise as one JSON object a line."""

import logging
import sys

import structlog
from structlog.typing import Processor

from bot.comment import Comment
from bot.config import Rules
from bot.deciding.reason import attack_reason
from bot.decision import EDITED_AFTER_REPORT, Judgement
from bot.report import Report

log = structlog.get_logger()


def configure_logs() -> None:
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        # repr() escapes whatever a comment might do to a terminal.
        renderer = structlog.dev.ConsoleRenderer(
            repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
        )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,  # without local variables, which hold secrets
            renderer,
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # Their warnings are of retries and overlapping runs, which the daemon accounts for itself.
    for library in ("apscheduler", "prawcore"):
        logging.getLogger(library).setLevel(logging.ERROR)


def log_judgement(judgement: Judgement, rules: Rules, *, live: bool) -> None:
    """Log a judgement if it asks for a moderator's attention, or would but for a budget."""
    comment, scores, decision = judgement.comment, judgement.scores, judgement.decision
    if scores and decision.why == EDITED_AFTER_REPORT:
        write, event, reason = log.warning, decision.why, attack_reason(scores.spans[0], rules)
    elif scores and decision.reason:
        event = "held_back" if decision.held else _filing(decision.action, live)
        write, reason = log.info, decision.reason
    else:
        return
    write(
        event,
        comment=comment.id,
        subreddit=comment.subreddit,
        attack=scores.attack,
        risk=scores.risk,
        grave=judgement.grave,
        why=decision.why,
        reason=reason,
        url=comment.url,
        **(judgement.title.ratings if judgement.title else {}),
    )


def log_release(report: Report) -> None:
    """Log that a report which was held back has got a place."""
    log.info(
        _filing(report.action, report.live),
        comment=report.id,
        subreddit=report.subreddit,
        reason=report.reason,
        url=Comment(report.id, None, submission=report.submission).url,
        released=True,
    )


def _filing(action: str, live: bool) -> str:
    return action if live else f"would_{action}"
