"""Hold one decision of the bot's against what people said of the comment."""

from math import floor, inf
from typing import Literal

from msgspec import Struct

from bot.comment import Comment
from bot.decision import EDITED_AFTER_REPORT, Judgement
from bot.moderation import Mark
from bot.outcomes.removals import Ruling
from bot.report import Report
from bot.store.marks import QUESTIONS, Marking, Question
from models.learning import Lesson

Outcome = Literal[
    "upheld", "dismissed", "unknown", "missed",
    "landed_on_attack", "attack_followed", "no_attack_seen",  # of early warnings
]  # fmt: skip
MARKS: dict[Mark, str] = {
    "attack": "an attack",
    "fine": "no attack",
    "useful": "worth a look",
    "needless": "not worth a look",
}
_RULINGS = {"automatic": "removed by a bot", "approved": "approved"}


class Case(Struct, frozen=True, kw_only=True):
    """A judgement, with what became of its report and what moderators did and marked."""

    judgement: Judgement
    model: str | None = None  # the weights that scored it
    report: Report | None = None
    ruling: Ruling = Ruling()
    marks: tuple[Marking, ...] = ()
    rewritten: float = 0.0  # when its author last changed it
    attack_followed: bool = False  # among the replies below it, by people's verdict

    @property
    def comment(self) -> Comment:
        return self.judgement.comment

    @property
    def flag(self) -> str | None:
        """Say whether it drew a `report` or a `warn`, filed or not."""
        return self.report.action if self.report else None

    @property
    def filed(self) -> str | None:
        """Give the flag, if it reaches moderators or would have but for a dry-run."""
        reaches = self.report and self.report.status in ("dry_run", "waiting", "sent")
        return self.flag if reaches else None

    @property
    def edited_into_attack(self) -> bool:
        """Say whether it became an attack when Reddit would take no further report on it."""
        return self.judgement.decision.why == EDITED_AFTER_REPORT

    def answers(self, question: Question) -> set[Mark]:
        """Gather the different marks that count as answers to a question.

        Marks on the present text come first. Failing those, a mark on an earlier text still
        settles the report that it was given for, but not a report of the edit.
        """
        if not self.marks:
            return set()
        marks = [one for one in self.marks if QUESTIONS[one.mark] == question]
        reported = (self.report and self.report.at) or 0
        present = {one.mark for one in marks if not one.outdated}
        if present or self.edited_into_attack:
            return present
        return {one.mark for one in marks if one.at >= reported}

    @property
    def mark(self) -> Mark | None:
        """Say what the comment is, if all who marked it agree."""
        answers = self.answers("comment")
        return answers.pop() if len(answers) == 1 else None

    @property
    def disputed(self) -> bool:
        """Say whether one moderator marked it an attack and another no attack."""
        return len(self.answers("comment")) > 1

    @property
    def removed_as_attack(self) -> bool:
        """Say whether moderators removed it as an attack, which they do whatever the bot did."""
        found = self.ruling.state == "attack" or self.comment.label == "attack"
        return found and self.mark != "fine"

    @property
    def caught(self) -> bool | None:
        """Say whether the bot reported it, if the bot read it and it was removed as an attack."""
        return self.filed == "report" if self.removed_as_attack and self.judgement.scores else None

    def attack_score(self, model: str) -> float | None:
        """Give the score that these weights gave it, if moderators removed it as an attack."""
        scores = self.judgement.scores
        return scores.attack if scores and self.removed_as_attack and self.model == model else None

    @property
    def is_attack(self) -> bool | None:
        """Give people's verdict, in which a mark beats the mod log. None if they gave none."""
        if self.mark:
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
    def judged(self) -> bool:
        """Say whether anyone has given a verdict on it, even one that is disputed."""
        return bool(self.marks) or self.is_attack is not None

    @property
    def outcome(self) -> Outcome:
        if self.flag == "warn":
            if self.is_attack:
                return "landed_on_attack"
            if self.attack_followed:
                return "attack_followed"
            # A removal under no rule that is known to count may have been for an attack.
            return "unknown" if self.ruling.state == "unnamed" else "no_attack_seen"
        if self.caught is False:
            return "missed"
        if not self.flag or self.is_attack is None:
            return "unknown"
        return "upheld" if self.is_attack else "dismissed"

    @property
    def grounds(self) -> str:
        """Say in words what people did about it."""
        ruling = self.ruling
        rules = f" under rule {', '.join(map(str, ruling.rules))}" if ruling.rules else ""
        edited = self.edited_into_attack or self._edited_since_ruling
        when = " before the edit" if ruling.state == "approved" and edited else ""
        facts = [
            self.mark and f"marked {MARKS[self.mark]}",
            self.disputed and "moderators disagree",
            ruling.state and _RULINGS.get(ruling.state, "removed") + rules + when,
            self.comment.label == "attack" and "labelled an attack",
        ]
        return "; ".join(fact for fact in facts if fact)

    @property
    def lesson(self) -> Lesson | None:
        """Give the text and its verdict to learn from, unless the verdict is in any doubt."""
        comment, is_attack = self.comment, self.is_attack
        if is_attack is None or self.disputed or not comment.has_text or self._judged_otherwise:
            return None
        return Lesson(comment.body or "", is_attack, comment.submission)

    @property
    def _judged_otherwise(self) -> bool:
        """Say whether the verdict may be on other words: authors edit an insult out once told."""
        if self.mark:
            return all(one.outdated for one in self.marks if one.mark == self.mark)
        return bool(self.report and self.report.reason is None) or self._edited_since_ruling

    @property
    def _edited_since_ruling(self) -> bool:
        return self.rewritten > (self.ruling.at or inf)
