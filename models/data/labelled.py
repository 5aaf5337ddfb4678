"""Make a corpus of any labelled comments, finding the exchanges by their parents and labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from models.data.corpus import Corpus, Exchange, Row, Title
from models.data.split import fingerprint


class Labelled(NamedTuple):
    id: str
    body: str  # empty if it may not be read: a removed attack still tells what led up to it
    parent: str | None  # None at top level
    submission: str | None
    author: str | None
    label: str | None  # attack, delta or other; without one it serves only as a parent


def corpus_of(source: Path, comments: Sequence[Labelled], titles: Mapping[str, str]) -> Corpus:
    """Sort comments with distinct ids into groups and exchanges. `titles` go by submission."""
    by_id = {one.id: one for one in comments if one.body}
    links = _links(comments, by_id)
    rows = {one: Row(one.id, links[one], one.body, one.parent or links[one]) for one in comments}

    def thread(last: Labelled, length: int) -> tuple[Labelled, ...]:
        """Give that many comments, oldest first, or fewer if the rest are not known."""
        above = by_id.get(last.parent or "") if length > 1 else None
        return (*thread(above, length - 1), last) if above else (last,)

    def exchanges(threads: Iterable[tuple[Labelled, ...]], attacked: bool) -> Iterator[Exchange]:
        whole = (one for one in threads if len(one) == 3 + attacked)
        between_two = (one for one in whole if len({turn.author for turn in one} - {None}) <= 2)
        for turns in dict.fromkeys(one[:3] for one in between_two):
            yield Exchange(tuple(rows[turn] for turn in turns), attacked, not turns[0].parent)

    attacks = [one for one in comments if one.label == "attack"]
    lead_ups = [thread(one, 4) for one in attacks]
    heated = {turn for lead_up in lead_ups for turn in lead_up[:-1]}
    standing = [one for one in comments if one.label in ("other", "delta") and one.body]
    calm = [one for one in standing if one not in heated]
    # Where no one awards deltas, any exchange that no attack follows stands in for those.
    endings = [one for one in calm if one.label == "delta"] or calm
    return Corpus(
        source,
        {
            "attack": [rows[one] for one in attacks if one.body],
            "heated": [rows[one] for one in standing if one in heated],
            "calm": [rows[one] for one in calm],
            "ordinary": [],
            "bad_tone": [],
        },
        [*exchanges(lead_ups, True), *exchanges((thread(one, 3) for one in endings), False)],
        [],
        [Title(title, f"t3_{submission}") for submission, title in titles.items()],
    )


def corpus_of_titles(
    source: Path, rated: Iterable[tuple[str | None, str, float | None, float | None]]
) -> Corpus:
    """Make a corpus of titles alone, each after its submission and before its two ratings."""
    titles = [
        Title(text, f"t3_{submission}" if submission else _stand_in(text), *ratings)
        for submission, text, *ratings in rated
    ]
    return replace(corpus_of(source, [], {}), titles=titles)


def _links(comments: Iterable[Labelled], by_id: Mapping[str, Labelled]) -> dict[Labelled, str]:
    """Give each comment a link id. Without a submission, the text atop its thread makes one."""
    links: dict[Labelled, str] = {}
    for top in comments:
        path = {top}
        while not (top in links or top.submission):
            above = by_id.get(top.parent or "")
            if above is None or above in path:
                break
            path.add(top := above)
        link = links.get(top) or (f"t3_{top.submission}" if top.submission else _stand_in(top.body))
        links |= dict.fromkeys(path, link)
    return links


def _stand_in(text: str) -> str:
    """Make up a link id that copies of a text share, so that none is trained and tested on."""
    return f"t3_{fingerprint(' '.join(text.lower().split()))}"
