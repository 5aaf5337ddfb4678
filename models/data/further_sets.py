"""The public sets that lend only their text to model-labelled spans, and who may be credited."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from models.data.corpus import Corpus
from models.data.data_folder import read_extra
from models.data.split import fingerprint


class FurtherSet(NamedTuple):
    licence: str
    weight: float  # how far its labels are trusted, beside 1 for real traffic
    share: float = 1.0  # of the epochs that each of its comments takes part in


_NONE = "none stated in the copy used"
FURTHER_SETS = {
    "reddit-removed-kept": FurtherSet(_NONE, 1.0),
    "cmv-removed-kept": FurtherSet(_NONE, 1.0),
    "cmv-umod": FurtherSet("CC-BY-4.0", 1.0),
    "cga-cmv-last-two": FurtherSet("MIT for its repository", 1.0),
    "talkdown": FurtherSet(_NONE, 1.0),
    "ruddit": FurtherSet(_NONE, 1.0),
    "reddit-incivility": FurtherSet("BSD-3-Clause", 1.0),
    "cad": FurtherSet(_NONE, 0.7, 0.7),
    "impermium-insults": FurtherSet(_NONE, 0.5, 0.4),
    "toxic-spans": FurtherSet("CC0-1.0", 0.5, 0.3),
}


class Entry(msgspec.Struct, frozen=True):
    """A row of any such set: one comment, or the turns of a conversation."""

    text: str = ""
    body: str = ""
    id: str | None = None
    link_id: str | None = None
    split: str = "train"  # by the set's own makers
    context: tuple["Entry", ...] = ()

    @property
    def words(self) -> str:
        return self.text or self.body

    @property
    def key(self) -> str:
        """Name it as the labels do."""
        return self.id or fingerprint(self.words)


def further_entries(corpus: Corpus) -> Iterator[tuple[str, Entry]]:
    """List the rows that may be trained on, each with the name of its set.

    Most sets name no submissions, so a text that the corpus also has is left to the corpus.
    """
    known = {_gist(row.body) for rows in corpus.groups.values() for row in rows}
    for name in FURTHER_SETS:
        for row in read_extra(corpus.extra, name, Entry):
            # Conversations Gone Awry is tested on, so its own split counts as well as ours.
            held_out = row.link_id and corpus.split(row.link_id) != "train"
            if held_out or (row.context and row.split != "train"):
                continue
            if known.isdisjoint(_gist(one.words) for one in row.context or [row]):
                yield name, row


def _gist(body: str) -> str:
    return re.sub(r"&\w+;|\W", "", body[:300]).lower()[:80]
