"""Set what AutoModerator rules would have reported beside what the model would have."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bot.comment import Comment
from bot.output.terminal import plain
from models.automod.rules import Finding


class Comparison(NamedTuple):
    comments: int
    found: Mapping[str, Finding]  # by the rules, under each comment's id
    flagged: Set[str]  # as attacks by the model, whether or not a budget held the report back
    attacks: Set[str]  # that moderators removed
    unapplied: Sequence[str]

    def rows(self) -> Iterator[tuple[str, ...]]:
        """List each figure's name, its value for the rules, and its value for the model."""
        ours, theirs = self.found.keys(), self.flagged
        yield "Reports", f"{len(ours):,}", f"{len(theirs):,}"
        yield "Not made by the other", f"{len(ours - theirs):,}", f"{len(theirs - ours):,}"
        if self.attacks:
            yield (
                f"Caught, of {len(self.attacks):,} removed attacks",
                *map(self._caught, (ours, theirs)),
            )

    @property
    def note(self) -> str:
        said = (
            f"The rules were tried on {self.comments:,} comments."
            " The model's reports include any that a budget held back."
        )
        unknown = " No removal for an attack is on record, so what either catches is unknown."
        return said if self.attacks else said + unknown

    def _caught(self, reported: Set[str]) -> str:
        count = len(self.attacks & reported)
        return f"{count:,} ({count / len(self.attacks):.0%})"


def table(comparison: Comparison) -> RenderableType:
    grid = Table("", box=None)
    for heading in ("AutoModerator", "The model"):
        grid.add_column(heading, justify="right")
    for row in comparison.rows():
        grid.add_row(*row)
    return Group("", grid, comparison.note, *map(plain, comparison.unapplied))


def finding(comment: Comment, found: Finding) -> RenderableType:
    """Show what a rule would have done about a comment."""
    facts = [comment.id, comment.author and f"u/{comment.author}", f"would {found.action}"]
    heading = Text.assemble(
        ("AUTOMODERATOR", "bold blue"), *(f"  {plain(one)}" for one in facts if one)
    )
    lines = [
        Text.assemble((f"{name}: ", "cyan"), plain(text))
        for name, text in (("Matched", found.words), ("Reason", found.reason))
        if text
    ]
    link = [Text(plain(comment.url), "dim")] if comment.url else []
    return Text("\n").join([heading, *lines, *link, Text()])
