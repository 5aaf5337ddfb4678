"""Ratings of submissions' titles: how controversial, and how reasonable."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TextIO

from msgspec.structs import replace

from bot.records import Topic, Verdict
from bot.store import Store
from models.errors import InputError
from models.loading import load_rater
from models.scores import Rating

LONGEST_TITLE = 2_000  # Reddit allows 300 characters, and escaping can make five of one


def flagged_submissions(verdicts: Sequence[Verdict]) -> set[str]:
    return {
        one.comment.submission for one in verdicts if one.decision.reason if one.comment.submission
    }


class Titles:
    """Each is rated once, and only when something in its submission is flagged."""

    def __init__(self, store: Store, folders: Sequence[Path]) -> None:
        self._store = store
        self._folders = folders

    @cached_property
    def _rater(self) -> Rating:
        return load_rater(self._folders)

    def rate(self, submissions: Collection[str]) -> dict[str, Topic]:
        for topic in self._store.topics(submissions).values():
            if topic.title and topic.controversy is None:
                [ratings] = self._rater.rate([topic.title[:LONGEST_TITLE]])
                self._store.rate(topic.id, ratings.controversy, ratings.reasonableness)
        return self._store.topics(submissions)

    def attach(self, verdicts: list[Verdict]) -> list[Verdict]:
        topics = self.rate(flagged_submissions(verdicts))
        return [
            replace(one, topic=topics.get(one.comment.submission or ""))
            if one.decision.reason
            else one
            for one in verdicts
        ]


def check_titles(source: str | TextIO, folders: Sequence[Path]) -> Iterator[Topic]:
    """One typed title, or one a line."""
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
            if title := line.strip():
                [ratings] = rater.rate([title])
                rated = True
                yield Topic("", title, ratings.controversy, ratings.reasonableness)
    except UnicodeDecodeError as error:
        raise InputError("standard input is not UTF-8 text: save it as UTF-8") from error
    if not rated:
        raise InputError("there is no title to rate")
