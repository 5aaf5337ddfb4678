"""Archives to measure on, arranged in two-person threads so that both classifiers work."""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from models.data import behaviour

Thing = dict[str, Any]
SECONDS_APART = 86_400 / 5_500  # r/changemyview's pace


def in_threads(bodies: Sequence[str], seed: int = 0) -> list[Thing]:
    """Four in five answer a recent comment, as the person whom that one answered."""
    rng = random.Random(seed)
    things: list[Thing] = []
    for number, body in enumerate(bodies):
        link, parent, author = f"t3_p{number // 150}", None, f"user{rng.randrange(5000)}"
        if things and rng.random() < 0.8:
            parent = rng.choice(things[-200:])
            link, author = parent["link_id"], parent["answers"] or author
        things.append(
            {
                "id": f"c{number:07}",
                "link_id": link,
                "parent_id": f"t1_{parent['id']}" if parent else link,
                "subreddit": "changemyview",
                "author": author,
                "answers": parent and parent["author"],
                "created_utc": 1_700_000_000 + int(number * SECONDS_APART),
                "distinguished": None,
                "body": body,
            }
        )
    return things


def real_bodies(data: Path, count: int, groups: Iterable[str] = ("ordinary",)) -> list[str]:
    """Repeated as needed, each round with its own ending so that nothing is scored from a cache."""
    from models.data.data_folder import load_corpus

    bodies = [
        row.body
        for group, rows in load_corpus(data).groups.items()
        if group in groups
        for row in rows
    ]
    random.Random(0).shuffle(bodies)
    return [bodies[n % len(bodies)] + " " * (n // len(bodies)) for n in range(count)]


def written_bodies(count: int) -> list[str]:
    """Draw texts from the behaviour suite, for runs without the data."""
    texts = [text for texts in behaviour.CLASSIC.texts().values() for text in texts]
    return random.Random(0).choices(texts, k=count)


def write_archive(path: Path, things: Iterable[Thing]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(thing) + "\n" for thing in things)
    return path
