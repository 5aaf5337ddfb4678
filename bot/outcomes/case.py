"""One decision of the bot's, held against what people said of the comment. Pure."""

from math import floor
from typing import Literal

from msgspec import Struct

from bot.comment import Comment
from bot.decision import Judgement
from bot.moderation import Mark
from bot.outcomes.removals import Ruling
from bot.report import Report
from models.learning import Lesson

Outcome = Literal["upheld", "dismissed", "unknown", "missed", "attack_followed", "no_attack_seen"]
MARKS: dict[Mark, str] = {
    "attack": "an attack",
    "fine": "no attack",
    "useful": "worth a look",
    "needless": "not worth a look",
}
_RULINGS = {"automatic": "removed by a bot", "approved": "approved"}


class Case(Struct, frozen=True, kw_only=True):
    judgement: Judgement
    model: str | None = None  # the weights that scored it
    report: Report | None = None
    ruling: Ruling = Ruling()
    mark: Mark | None = None
    marked: float | None = None
    rewritten: float = 0.0  # when its author last changed it
    attack_followed: bool = False  # among the replies below it, by people's judgement

    @property
    def comment(self) -> Comment:
        return self.judgement.comment

    @property
    def flag(self) -> str | None:
        """`report` or `warn`, whether or not it was filed."""
        return self.report.action if self.report else None

    @property
    def filed(self) -> str | None:
        """The flag, if it reaches moderators or would have but for a dry-run."""
        reaches = self.report and self.report.status in ("dry_run", "waiting", "sent")
        return self.flag if reaches else None

    @property
    def removed_as_attack(self) -> bool:
        """Found by moderators whatever the bot did, so these show what share it catches."""
        found = self.ruling.state == "attack" or self.comment.label == "attack"
        return found and self.mark != "fine"

    def attack_score(self, model: str) -> float | None:
        """What these weights made of it, if moderators removed it as an attack."""
        scores = self.judgement.scores
        return scores.attack if scores and self.removed_as_attack and self.model == model else None

    @property
    def is_attack(self) -> bool | None:
        """By people's word alone, and a mark beats the mod log. None if nobody has said."""
        if self.mark in ("attack", "fine"):
            return self.mark == "attack"
        if self.removed_as_attack:
            return True
        if not self.report or self.flag != "report":
            return None
        if self.ruling.state == "unnamed":
            return True
        # An approval from before the report is of other words. Reddit's times are whole seconds.
        if self.ruling.state == "approved" and (self.ruling.at or 0) >= floor(self.report.at or 0):
            return False
        return None

    @property
    def outcome(self) -> Outcome:
        if self.flag == "warn":
            return "attack_followed" if self.attack_followed else "no_attack_seen"
        if self.is_attack:
            return "upheld" if self.flag else "missed"
        return "dismissed" if self.flag and self.is_attack is False else "unknown"

    @property
    def grounds(self) -> str:
        """What people did, in words."""
        ruling = self.ruling
        rules = f" under rule {', '.join(map(str, ruling.rules))}" if ruling.rules else ""
        facts = [
            self.mark and f"marked {MARKS[self.mark]}",
            ruling.state and _RULINGS.get(ruling.state, "removed") + rules,
            self.comment.label == "attack" and "labelled an attack",
        ]
        return "; ".join(fact for fact in facts if fact)

    @property
    def lesson(self) -> Lesson | None:
        """Authors edit an insult out once it is called one, and the rest must not be learnt."""
        comment, is_attack = self.comment, self.is_attack
        if is_attack is None or not comment.has_text or self.flag == "warn":
            return None
        judged = self.marked if self.mark else self.ruling.at
        if judged is not None and self.rewritten > judged:
            return None
        if self.report and self.report.reason is None and not self.mark:
            return None  # The moderator may have acted on the words that the report quoted.
        return Lesson(comment.body or "", is_attack, comment.submission)
