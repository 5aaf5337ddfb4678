"""Put a case in the words that moderators read, for a card on a page or a spreadsheet's row."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from bot.comment import Comment
from bot.deciding.policy import EXPLAINED
from bot.decision import Judgement
from bot.outcomes.case import Case
from bot.output.pages.text import as_read, heat_map
from bot.store.marks import Marking
from models.automod.rules import Finding
from models.serving.scores import Span
from models.typology import ATTACK_TYPES, TRIGGER_TYPES

DEMO_SUBREDDIT = "hominem_demo"  # its comments are model-written, and are not on Reddit
_KINDS = {"report": "Report", "warn": "Early warning", "none": "No report", "skip": "Skipped"}
_OUTCOMES = {"landed_on_attack": "Landed on an attack", "no_attack_seen": "No later attack known"}


class Turn(NamedTuple):
    comment: Comment
    html: Markup | None  # None if the text is gone
    marks: tuple[Marking, ...]


class Row(Struct, frozen=True):
    """A card asks about one turn of its exchange, the one with the shaded words."""

    case: Case
    others: Mapping[str, Case] = {}  # by id; they hold the marks on its earlier turns
    by_risk: bool = False  # shown for where the exchange is heading, warning or not
    typed: bool = False  # a moderator's own text, which is no comment on Reddit
    automod: Finding | None = None  # what AutoModerator rules that were tried beside the bot found

    @property
    def judgement(self) -> Judgement:
        return self.case.judgement

    @property
    def comment(self) -> Comment:
        return self.case.comment

    @property
    def heating(self) -> bool:
        """Say whether the card shows what heats the exchange, and not what makes an attack."""
        is_attack = self.case.removed_as_attack or self.case.edited_into_attack
        return self.by_risk or (self.case.flag == "warn" and not is_attack)

    @property
    def subject(self) -> Comment:
        """Give the turn that the card asks about."""
        scores = self.judgement.scores
        heated = self.heating and scores and scores.trigger
        return self.judgement.chain[scores.trigger_turn if scores and heated else -1]

    @property
    def kind(self) -> str:
        if self.typed and not self.judgement.scores:
            return "Typed text"
        if self.case.edited_into_attack:
            return "Edited"
        if self.judgement.decision.held:
            return "Held back"
        if self.case.flag and not self.case.filed:
            return "Not sent"
        if self.automod and not self.case.flag:
            return "AutoModerator only"
        return _KINDS[self.judgement.decision.action]

    @property
    def why(self) -> str | None:
        return EXPLAINED.get(self.judgement.decision.why)

    @property
    def posted(self) -> str:
        created = self.comment.created
        return f"{datetime.fromtimestamp(created, UTC):%Y-%m-%d %H:%M}" if created else ""

    @property
    def url(self) -> str | None:
        return None if self.comment.subreddit == DEMO_SUBREDDIT else self.comment.url

    @property
    def title(self) -> str:
        title = self.judgement.title
        return as_read(title.text or "") if title else ""

    @property
    def types(self) -> list[str]:
        wording = TRIGGER_TYPES if self.heating else ATTACK_TYPES
        names = dict.fromkeys(name for span in self._spans for name in span.types)
        return list(filter(None, (wording[name] for name in names)))

    @property
    def turns(self) -> list[Turn]:
        def html(turn: Comment) -> Markup | None:
            spans = self._spans if turn is self.subject else ()
            return heat_map(turn.body or "", spans) if turn.has_text else None

        return [Turn(turn, html(turn), self.marks_on(turn)) for turn in self.judgement.chain]

    @property
    def outcome(self) -> str:
        outcome = self.case.outcome
        return _OUTCOMES.get(outcome) or outcome.replace("_", " ").capitalize()

    @property
    def facets(self) -> dict[str, list[str]]:
        """List the values under which each filter finds the card."""
        return {
            "author": [self.subject.author or ""],
            "thread": [self.comment.submission or ""],
            "kind": [self.kind],
            "type": self.types,
            "outcome": [self.outcome],
            "subreddit": [self.comment.subreddit or ""],
        }

    @property
    def ranks(self) -> dict[str, float]:
        """Give the numbers by which cards are put in order."""
        scores = self.judgement.scores
        return {
            "time": self.comment.created or 0,
            "attack": scores.attack if scores else 0,
            "risk": (scores and scores.risk) or 0,
        }

    @property
    def labels(self) -> str:
        """Give what a search finds beside the text. Of the names, that is only the subject's."""
        author = f"u/{self.subject.author}" if self.subject.author else ""
        return " ".join([self.comment.id, author, self.title, self.kind, *self.types])

    def marks_on(self, turn: Comment) -> tuple[Marking, ...]:
        case = self.case if turn is self.comment else self.others.get(turn.id)
        return case.marks if case else ()

    @property
    def _spans(self) -> tuple[Span, ...]:
        if not (scores := self.judgement.scores):
            return ()
        return tuple(filter(None, [scores.trigger])) if self.heating else scores.spans
