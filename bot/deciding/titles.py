"""Rate submissions' titles for how controversial and how reasonable they are."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TextIO

from msgspec.structs import replace

from bot.comment import Title
from bot.decision import Judgement
from bot.store import Store
from models.errors import InputError
from models.loading import load_rater
from models.serving.scores import Rating

LONGEST_TITLE = 2_000  # Reddit allows 300 characters, and escaping can make five of one


def flagged_submissions(judgements: Sequence[Judgement]) -> set[str]:
    return {
        one.comment.submission
        for one in judgements
        if one.decision.reason
        if one.comment.submission
    }


class Titles:
    """Rates each title once, and only when something in its submission is flagged."""

    def __init__(self, store: Store, folders: Sequence[Path]) -> None:
        self._store = store
        self._folders = folders

    @cached_property
    def _rater(self) -> Rating:
        return load_rater(self._folders)

    def rate(self, submissions: Collection[str]) -> dict[str, Title]:
        for title in self._store.titles.get(submissions).values():
            if title.text and title.controversy is None:
                [ratings] = self._rater.rate([title.text[:LONGEST_TITLE]])
                self._store.titles.set_ratings(
                    title.id, ratings.controversy, ratings.reasonableness
                )
        return self._store.titles.get(submissions)

    def attach(self, judgements: list[Judgement]) -> list[Judgement]:
        titles = self.rate(flagged_submissions(judgements))
        return [
            replace(one, title=titles.get(one.comment.submission or ""))
            if one.decision.reason
            else one
            for one in judgements
        ]


def check_titles(source: str | TextIO, folders: Sequence[Path]) -> Iterator[Title]:
    """Rate one typed title, or each line of a stream."""
    rater = load_rater(folders)
    lines = (
        [source]
        if isinstance(source, str)
        else iter(partial(source.readline, LONGEST_TITLE + 2), "")
    )
    rated = False
    try:
        for number, line in enumerate(lines, 1):
            if len(line.rstrip("\n")) > LONGEST_TITLE:
                raise InputError(f"line {number} is over {LONGEST_TITLE:,} characters: not a title")
            if text := line.strip():
                [ratings] = rater.rate([text])
                rated = True
                yield Title("", text, ratings.controversy, ratings.reasonableness)
    except UnicodeDecodeError as error:
        raise InputError("standard input is not UTF-8 text: save it as UTF-8") from error
    if not rated:
        raise InputError("there is no title to rate")
