"""A small labelled archive, in which a few plain words decide every label."""

import json
import random

FILLER = "the policy would cost more than it saves in most towns over ten years".split()  # noqa: SIM905
PLAIN = "The policy would cost more than it saves."


def sentence(rng, *planted):
    words = [*rng.choices(FILLER, k=6), *planted]
    return " ".join(rng.sample(words, len(words))) + "."


def comments(submissions=100):
    """In each submission "rubbish" leads to an attack ("idiot"), and calm talk to a delta."""
    rng = random.Random(0)
    for link in range(submissions):
        for thread, bodies in {
            "a": [sentence(rng), sentence(rng, "rubbish"), sentence(rng), sentence(rng, "idiot")],
            "d": [sentence(rng, rng.choice(FILLER)) for _ in range(3)],
        }.items():
            for turn, body in enumerate(bodies):
                yield {
                    "id": f"{link}{thread}{turn}",
                    "link_id": f"t3_{link}",
                    "parent_id": f"t1_{link}{thread}{turn - 1}" if turn else f"t3_{link}",
                    "author_name": f"user{turn % 2}",
                    "body": body,
                    "violated_rule": 2 if turn == 3 else 0,
                    "delta": (thread, turn) == ("d", 2),
                }


def titles():
    """Those on guns are controversial, and those on cats unreasonable."""
    rng = random.Random(0)
    for number in range(200):
        topic = ("guns", "cats")[number % 2]
        rating = 1.8 if topic == "guns" else 0.2
        yield {"title": sentence(rng, topic), "controversy": rating, "reasonableness": rating}


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
