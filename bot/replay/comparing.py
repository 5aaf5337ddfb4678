"""Try AutoModerator rules on the comments of a replay, and count their reports by the model's."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from bot.comment import Comment
from bot.decision import Judgement
from bot.outcomes.case import Case
from bot.output.comparison import Comparison
from models.automod.rules import LARGEST_PAGE, Finding, Item, Ruleset
from models.errors import InputError

_NEEDED = {"author": "author", "is_top_level": "parent", "parent_submission": "submission"}


class Comparing:
    """Keeps what the rules and the model made of each comment that it is shown."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._found: dict[str, Finding] = {}
        self._flagged: set[str] = set()
        self._comments = 0
        self._had: set[str] = set()  # of the fields in _NEEDED

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                page = file.read(LARGEST_PAGE + 1)
            if len(page) > LARGEST_PAGE:
                raise InputError(f"AutoModerator's page cannot hold over {LARGEST_PAGE:,} bytes")
            rules = Ruleset(page)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        if not rules.rules:
            lack = "it has no rule that reports, filters or removes comments and can be tried."
            raise InputError(" ".join([f"{path}: {lack}", *rules.unapplied]))
        return cls(rules)

    def show(self, judgement: Judgement) -> Finding | None:
        """Try the rules on a comment. Like AutoModerator, they leave moderators' notices alone."""
        comment, decision = judgement.comment, judgement.decision
        if not comment.has_text or comment.notice or comment.author == "AutoModerator":
            return None
        self._comments += 1
        self._had.update(field for field in _NEEDED.values() if getattr(comment, field))
        if "report" in (decision.action, decision.held):
            self._flagged.add(comment.id)
        if finding := self._rules.apply(as_item(comment)):
            self._found[comment.id] = finding
        return finding

    def result(self, cases: Iterable[Case]) -> Comparison:
        """Sum up, with what moderators did about these cases, which must all have been shown."""
        attacks = {case.comment.id for case in cases if case.caught is not None}
        blind = [
            f"The archive names no {field}s, so `{key}` saw every comment as having none."
            for key, field in _NEEDED.items()
            if key in self._rules.checked and field not in self._had
        ]
        unapplied = self._rules.unapplied + blind
        return Comparison(self._comments, self._found, self._flagged, attacks, unapplied)


def as_item(comment: Comment) -> Item:
    return Item(
        comment.body or "",
        comment.author,
        top_level=comment.parent is None,
        edited=bool(comment.edited),
        submission=comment.submission,
    )
