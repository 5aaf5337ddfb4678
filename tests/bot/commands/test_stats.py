"""Each figure of `hominem stats`, on trees small enough to work out on paper."""

import json
import random

import numpy as np
import pytest

from bot.commands.stats.titles import compare
from models.loading import load_rater
from tests.archives import lines, run
from tests.texts import ATTACK, CALM

# A comment's name is its path from the post. `!` marks an attack, and `+` a delta.
TREES = {
    # The threads: a aa aaa aaaa / a aa aab / a ab / b / c ca
    "p": {
        "a": "ann", "aa": "op", "aaa": "ann!", "aaaa": "op!", "aab": "bob", "ab": "cat!",
        "b": "bob", "c": "dan!", "ca": "ann",
    },
    # Its post is not in the archive. The thread: a aa aaa aaaa aaaaa
    "q": {"a": "ann", "aa": "bob!", "aaa": "ann!", "aaaa": "bob!", "aaaaa": "[deleted]!"},
    # The thread: a aa
    "r": {"a": "ann", "aa": "op+"},
}  # fmt: skip
TITLES = {"p": "Abortion is murder", "r": "Cats make better pets than dogs"}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def comment(post, path, who):
    return {
        "id": post + path,
        "link_id": f"t3_{post}",
        "parent_id": f"t1_{post}{path[:-1]}" if path[:-1] else f"t3_{post}",
        "author": who.rstrip("!+"),
        "body": ATTACK if "!" in who else CALM,
        "violated_rule": 2 * ("!" in who),
        "delta": "+" in who,
    }


def archive():
    things = [comment(post, *turn) for post, tree in TREES.items() for turn in tree.items()]
    things += [{"id": post, "title": title, "author": "op"} for post, title in TITLES.items()]
    things += [
        comment("p", "aba", "mod") | {"distinguished": "moderator"},
        comment("r", "aaa", "DeltaBot") | {"body": "Confirmed: 1 delta awarded to /u/ann."},
    ]
    random.Random(0).shuffle(things)
    return things


def stats(tmp_path, things, *options):
    (path := tmp_path / "a.jsonl").write_bytes(lines(things))
    result = run("stats", path, "--json", *options)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


def shares(found):
    return {
        name: (value["count"], value["of"])
        for name, value in found.items()
        if isinstance(value, dict) and "of" in value
    }


def test_each_figure_on_a_small_archive(tmp_path):
    """A moderator's notice and a bot's reply are no part of a thread."""
    found = stats(tmp_path, archive())
    assert (found["source"], found["labelled"], found["scored"]) == ("labels", 16, 0)
    assert shares(found) == {
        "attack_rate": (8, 16),
        "ends_thread": (3, 8),  # paaaa, pab, qaaaaa
        "answers_attack": (4, 8),  # paaaa, qaaa, qaaaa, qaaaaa
        "out_of_the_blue": (3, 7),  # pab, pc, qaa; one author is unknown
        "after_arguing": (3, 7),  # paaa, paaaa, qaaa
        "by_original_poster": (1, 4),  # only in p
        "threads_with_attack": (4, 7),
        "single_attack": (2, 4),
        "over_three_attacks": (1, 4),
        "single_attack_last": (1, 2),
        "poster_and_one_other": (1, 3),
        "one_or_two_attacks": (0, 2),
    }
    assert found["ends_thread"]["share"] == 3 / 8
    # 2nd of 5, 1st of 2, 3rd of 4, 2nd of 2
    assert found["first_attack_position"] == [0, 0, 0, 1, 1, 0, 0, 1, 0, 1]
    assert [(one["id"], one["attacks"], one["comments"]) for one in found["most_attacks"]] == [
        ("p", 4, 9),
        ("q", 4, 5),
    ]
    attacked, convinced = load_rater().rate(list(TITLES.values()))
    controversy = found["titles"]["controversy"]
    assert (controversy["attack_mean"], controversy["delta_mean"], controversy["ks"]) == (
        attacked.controversy,
        convinced.controversy,
        1,
    )


def test_without_labels_the_model_stands_in(tmp_path):
    """Whatever the budgets, and for removed comments too. DeltaBot tells of the deltas."""
    (tmp_path / "hominem.toml").write_text("reports_per_submission = 1")
    bare = [
        {key: value for key, value in thing.items() if key not in ("violated_rule", "delta")}
        | {"removed": True}
        for thing in archive()
    ]
    labelled = stats(tmp_path, archive())
    assert stats(tmp_path, bare) == labelled | {"source": "model", "labelled": 0, "scored": 16}
    assert "from the model (16 comments)" in run("stats", "a.jsonl").stdout
    mixed = stats(tmp_path, archive()[:9] + bare[9:])
    assert (mixed["source"], shares(mixed)) == ("labels and model", shares(labelled))


def test_the_terminal_shows_the_figures_and_the_plot(tmp_path):
    """A title stays text, and a bad line shows in the exit status."""
    things = [*archive(), {"id": "q", "title": "\x1b[2J[bold]Loud"}, {"id": "bad"}]
    (tmp_path / "a.jsonl").write_bytes(lines(things))
    result = run("stats", "a.jsonl")
    shown = " ".join(result.stdout.split())
    assert result.returncode == 1
    assert "from the archive's labels (16 comments)." in shown
    assert "Attacks that end the thread 37.5% 3 8" in shown
    assert f"80-90% 0 90-100% 1 {'#' * 40}" in shown
    assert "4 5 q [2J[bold]Loud" in shown


def test_what_cannot_be_told_is_left_out(tmp_path):
    """Text that is gone, what stood above a missing parent, and threads without any links."""
    gone = comment("p", "a", "ann!") | {"body": "[removed]"}
    things = [gone, comment("p", "aa", "bob!"), comment("p", "ba", "cat!")]
    found = shares(stats(tmp_path, things))
    assert (found["attack_rate"], found["ends_thread"]) == ((2, 2), (2, 2))
    assert (found["answers_attack"], found["out_of_the_blue"]) == ((0, 0), (1, 1))
    flat = stats(tmp_path, [{"id": n, "text": "Words", "label": n % 2} for n in range(4)])
    assert {name for name, (_, of) in shares(flat).items() if of} == {"attack_rate"}
    assert flat["ends_thread"]["share"] is flat["titles"]["controversy"] is None
    assert "no threads to study" in run("stats", "a.jsonl").stdout


def test_a_thread_may_be_of_any_depth(tmp_path):
    """And a loop of replies ends."""
    things = [{"id": n, "parent_id": n - 1, "body": "Hi", "label": n == 3000} for n in range(3001)]
    things += [{"id": "loop", "parent_id": "loop", "body": "Hi", "label": 0}]
    assert shares(stats(tmp_path, things))["single_attack_last"] == (1, 1)


def test_the_k_s_test():
    """The first distance is 3/4 - 1/4, with ties. Tables put 0.05 at a scaled distance of 1.358."""
    assert compare(np.array([1, 2, 2, 5]), np.array([2, 3, 4, 6])).ks == 0.5
    same = compare(np.arange(9), np.arange(9))
    assert (same.ks, same.p) == (0, 1)
    shifted = compare(np.arange(20_000), np.arange(20_000) + 272)
    assert (shifted.ks, shifted.p) == pytest.approx((0.0136, 0.05), rel=0.03)
