"""A verdict as one line of JSON, in the format that docs/commands.md promises."""

import json

from bot.records import Topic, Verdict
from models.scores import Span


def json_line(verdict: Verdict, more: dict[str, object] | None = None) -> str:
    scores, decision = verdict.scores, verdict.decision
    row: dict[str, object] = {
        "id": verdict.comment.id,
        "attack": scores.attack if scores else None,
        "risk": scores.risk if scores else None,
        "action": decision.action,
        "why": decision.why,
        "reason": None if decision.held else decision.reason,
        "spans": [_span(span) for span in scores.spans] if scores else [],
    }
    if verdict.topic:
        row |= verdict.topic.ratings
    return json.dumps(row | (more or {}))  # in ASCII, so that no comment can steer a terminal


def title_line(topic: Topic) -> str:
    return json.dumps({"title": topic.title, **topic.ratings})


def _span(span: Span) -> dict[str, object]:
    return {key: getattr(span, key) for key in ("start", "end", "text", "weight", "types")}
