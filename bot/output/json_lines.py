"""Write a judgement as one line of JSON, in the format that docs/operators/commands.md promises."""

import json

from bot.comment import Title
from bot.decision import Judgement
from models.serving.scores import Span


def json_line(judgement: Judgement, more: dict[str, object] | None = None) -> str:
    scores, decision = judgement.scores, judgement.decision
    row: dict[str, object] = {
        "id": judgement.comment.id,
        "attack": scores.attack if scores else None,
        "risk": scores.risk if scores else None,
        "action": decision.action,
        "why": decision.why,
        "reason": None if decision.held else decision.reason,
        "spans": [_span(span) for span in scores.spans] if scores else [],
    }
    if judgement.grave:
        row["grave"] = True
    if judgement.title:
        row |= judgement.title.ratings
    return json.dumps(row | (more or {}))  # in ASCII, so that no comment can steer a terminal


def title_line(title: Title) -> str:
    return json.dumps({"title": title.text, **title.ratings})


def _span(span: Span) -> dict[str, object]:
    return {key: getattr(span, key) for key in ("start", "end", "text", "weight", "types")}
