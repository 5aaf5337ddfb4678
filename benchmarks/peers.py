"""The tools that moderators could pick instead. As a program: TOOL ARCHIVE prints its scores."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path


def detoxify(bodies: Sequence[str]) -> list[float]:
    from models.evaluation.detoxify import Detoxify

    return Detoxify()(bodies)


def profanity_check(bodies: Sequence[str]) -> list[float]:
    from profanity_check import predict_prob

    from models.text.own_words import own_words

    return list(predict_prob([own_words(body).text for body in bodies]))


PEERS: dict[str, Callable[[Sequence[str]], list[float]]] = {
    "Detoxify": detoxify,
    "alt-profanity-check": profanity_check,
}

if __name__ == "__main__":
    _, tool, archive = sys.argv
    lines = Path(archive).read_text().splitlines()
    print(PEERS[tool]([json.loads(line)["body"] for line in lines]))
