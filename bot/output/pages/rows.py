"""A case in the words that moderators read: a card on a page, and a row of the spreadsheet."""

from datetime import UTC, datetime
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from bot.comment import Comment
from bot.deciding.policy import EXPLAINED
from bot.decision import Judgement
from bot.moderation import Mark
from bot.outcomes.case import MARKS, Case
from bot.output.pages.text import heat_map
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

_KINDS = {"report": "Report", "warn": "Early warning", "none": "No report", "skip": "Skipped"}
_RIGHT_AND_WRONG: dict[str | None, tuple[Mark, Mark]] = {
    "report": ("attack", "fine"),
    "warn": ("useful", "needless"),
    None: ("fine", "attack"),
}


class Turn(NamedTuple):
    author: str | None
    html: Markup | None  # None if the text is gone


class Row(Struct, frozen=True):
    case: Case
    by_risk: bool = False  # shown for where the exchange is heading, warning or not

    @property
    def judgement(self) -> Judgement:
        return self.case.judgement

    @property
    def comment(self) -> Comment:
        return self.case.comment

    @property
    def heating(self) -> bool:
        return self.by_risk or self.case.flag == "warn"

    @property
    def kind(self) -> str:
        return (
            "Held back" if self.judgement.decision.held else _KINDS[self.judgement.decision.action]
        )

    @property
    def why(self) -> str:
        return EXPLAINED[self.judgement.decision.why]

    @property
    def posted(self) -> str:
        created = self.comment.created
        return f"{datetime.fromtimestamp(created, UTC):%Y-%m-%d %H:%M}" if created else ""

    @property
    def types(self) -> list[str]:
        scores = self.judgement.scores
        if scores and self.heating:
            return [TRIGGER_TYPES[name] for name in scores.trigger.types] if scores.trigger else []
        names = (name for span in (scores.spans if scores else ()) for name in span.types)
        return list(filter(None, (ATTACK_TYPES[name] for name in dict.fromkeys(names))))

    @property
    def turns(self) -> list[Turn]:
        chain, scores = self.judgement.chain, self.judgement.scores
        spans = {}
        if scores and not self.heating:
            spans[len(chain) - 1] = scores.spans
        elif scores and scores.trigger:
            spans[scores.trigger_turn] = (scores.trigger,)
        return [
            Turn(one.author, heat_map(one.body or "", spans.get(at, ())) if one.has_text else None)
            for at, one in enumerate(chain)
        ]

    @property
    def outcome(self) -> str:
        return self.case.outcome.replace("_", " ").capitalize()

    @property
    def choices(self) -> list[tuple[Mark, str]]:
        """What it means to call the bot right, and to call it wrong."""
        return [(mark, MARKS[mark]) for mark in _RIGHT_AND_WRONG[self.case.flag]]
