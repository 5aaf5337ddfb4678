"""Show judgements to people at a terminal. Comment text is never markup, and never an escape."""

import re
import sys
from collections import Counter
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from bot.comment import Title
from bot.deciding.policy import EXPLAINED
from bot.deciding.reason import UNSAFE
from bot.decision import EDITED_AFTER_REPORT, Judgement
from bot.outcomes.case import Case
from models.serving.scores import Span

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=not sys.stdout.isatty())
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTEXT = 110  # characters shown on each side of a highlight
_HEADINGS = {
    "report": ("REPORT", "bold red"),
    "warn": ("EARLY WARNING", "bold yellow"),
    "held": ("HELD BACK", "bold magenta"),
    EDITED_AFTER_REPORT: ("EDITED INTO AN ATTACK", "bold red"),
    "none": ("NO REPORT", "bold green"),
    "skip": ("SKIPPED", "bold"),
}
_TOTALS = {
    "report": "would be reported",
    "warn": "would get an early warning",
    "held": "held back by a budget",
    "none": "left alone",
    "skip": "skipped",
}


def plain(text: str) -> str:
    return re.sub(r"\s+", " ", UNSAFE.sub(" ", text))


def error(message: str) -> None:
    err.print(f"hominem: {plain(message)}", soft_wrap=True)


def flagged(judgement: Judgement, threshold: float | None = None) -> RenderableType:
    comment, scores, decision = judgement.comment, judgement.scores, judgement.decision
    kind = decision.why if decision.why == EDITED_AFTER_REPORT else decision.action
    heading = Text.assemble(_HEADINGS["held" if decision.held else kind])
    facts = [comment.id, comment.author and f"u/{comment.author}"]
    lines = []
    if scores:
        facts += [
            f"attack {scores.attack:.{3 if threshold else 2}f}",
            f"(threshold {threshold:.3f})" if threshold else None,
            "grave" if judgement.grave else None,
        ]
        warning = "warn" in (decision.action, decision.held)
        if scores.risk is not None and (warning or threshold):
            facts.append(f"risk {scores.risk:.2f}")
        if warning and scores.trigger:
            for place, turn in enumerate(judgement.chain):
                spans = [scores.trigger] if place == scores.trigger_turn else []
                speaker = (f"u/{plain(turn.author or '')}: ", "dim")
                lines.append(Text.assemble(speaker, _excerpt(turn.body or "", spans)))
        else:
            lines.append(_excerpt(comment.body or "", scores.spans))
    if decision.held or decision.action == "skip":
        facts.append(decision.why.replace("_", " "))
    heading.append("".join(f"  {plain(fact)}" for fact in facts if fact))
    if decision.reason:
        lines.append(Text.assemble(("Reason: ", "cyan"), decision.reason))
    if (title := judgement.title) and title.controversy is not None:
        lines.append(Text.assemble(("Title: ", "cyan"), rated(title)))
    if comment.url:
        lines.append(Text(plain(comment.url), "dim"))
    return Text("\n").join([heading, *lines, Text()])


def rated(title: Title) -> str:
    ratings = f"controversy {title.controversy:.2f}, reasonableness {title.reasonableness:.2f}"
    return f"{plain(title.text or '[deleted]')}  ({ratings}; each from 0 to 2)"


def grounds(judgement: Judgement, recorded: Case | None) -> str:
    """Say why a comment was reported or not, and what came of it."""
    why = judgement.decision.why
    lines = [f"Rule: {why} ({EXPLAINED[why]})"]
    if not recorded:
        lines.append(
            "The bot has no record of it. This is what it would decide now, budgets aside."
        )
    else:
        lines.append("This is the bot's own decision, from its database. The threshold is today's.")
        if recorded.report:
            lines.append(f"Report: {plain(recorded.report.fate)}")
        if recorded.grounds:
            lines.append(f"Moderators: {recorded.grounds}")
    return "\n".join(lines)


def _excerpt(body: str, spans: Iterable[Span]) -> Text:
    """Show the words around the highlights, which guillemets keep visible without colour."""
    text = Text()
    done = 0
    for span in sorted(spans, key=lambda span: span.start):
        text.append(_shortened(body[done : span.start], head=done > 0, tail=True))
        text.append(f"«{plain(span.text)}»", "bold black on bright_yellow")
        done = span.end
    return text.append(_shortened(body[done:], head=True, tail=False))


def _shortened(between: str, *, head: bool, tail: bool) -> str:
    between = plain(between)
    if len(between) <= (head + tail) * _CONTEXT + 10:
        return between
    start = between[:_CONTEXT].rpartition(" ")[0] + " " if head else ""
    end = " " + between[-_CONTEXT:].partition(" ")[2] if tail else ""
    return f"{start}…{end}"


def summary(tally: Counter[tuple[str, str]], problems: int) -> RenderableType:
    """Lay out a replay's totals. `tally` counts comments by outcome and by the deciding rule."""
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="bold")
    table.add_row(f"{tally.total():,}", "comments replayed")
    for outcome, label in _TOTALS.items():
        counts = {why: count for (kind, why), count in tally.most_common() if kind == outcome}
        usual = ("over_threshold", "heating_up", "under_threshold")
        rules = ", ".join(
            f"{why.replace('_', ' ')} {count:,}"
            for why, count in counts.items()
            if why not in usual
        )
        table.add_row(f"{sum(counts.values()):,}", label + (f" ({rules})" if rules else ""))
    if problems:
        table.add_row(f"{problems:,}", "lines or files could not be read", style="red")
    return table
