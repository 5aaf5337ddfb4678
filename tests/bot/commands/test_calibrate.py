"""`hominem calibrate`: from reports a day to a threshold."""

import json
import random
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.calibration import coverage
from benchmarks.inputs import write_archive, written_bodies
from bot.comment import DAY
from bot.config import load_config
from bot.feedback.track_record import load_cases
from bot.feedback.workload import traffic
from bot.replay.replaying import replayed
from bot.store import Store
from bot.store.scores import Scored
from bot.store.subreddits import Gap
from models.errors import InputError
from tests.texts import ATTACK, CALM


def hourly(scores, start=0, model="w", submission=None):
    times = range(start, start + 3600 * len(scores), 3600)
    return [
        Scored(at, one, submission, model, str(at)) for at, one in zip(times, scores, strict=True)
    ]


@given(st.lists(st.floats(0.05, 1), min_size=2, max_size=60), st.floats(0.01, 40))
def test_the_threshold_comes_as_near_as_any_could(scores, per_day):
    """The threshold is the nearest and is valid, even among equal scores or those close to 1."""
    seen = traffic(hourly(scores), "w", 10)

    def error(threshold):
        return abs(len(seen.reported(threshold)) - per_day * seen.days)

    threshold = seen.threshold(per_day)
    assert 0.05 <= threshold <= 1
    assert error(threshold) == min(map(error, scores))


def test_only_time_that_these_weights_observed_counts():
    """Holes between archives, gaps in the listing and days of other weights do not count."""
    day = [0.5] * 25
    scored = [
        *hourly(day, model="older"),
        *hourly(day[1:], DAY + 3600),
        *hourly(day, 40 * DAY),
        *hourly(day, 43 * DAY),
    ]
    seen = traffic(scored, "w", 10, [Gap("s", 41 * DAY, 43 * DAY)])
    assert (seen.days, seen.comments, seen.other_weights) == (3, 74, 25)


@given(
    st.lists(
        st.tuples(st.none() | st.sampled_from([1.7e9, 1.7e9 + 0.1, 1.8e9]), st.sampled_from("wx"))
    )
)
def test_the_timeline_gives_what_the_whole_rows_would(comments):
    """That holds with no times, with parts of a second, and where two sets of weights meet."""
    store = Store.in_memory()
    store._db.conn.executemany(
        "INSERT INTO comments (id, created, model, attack, notice) VALUES (?, ?, ?, 0.5, 0)",
        [(str(-number), *comment) for number, comment in enumerate(comments)],
    )
    scored = list(store.scores.oldest_first(None))
    timeline = store.scores.timeline(None, "w")
    assert traffic(scored, "w", 10, timeline=timeline) == traffic(scored, "w", 10)


def test_a_submissions_budget_caps_what_it_adds():
    """A flood in one thread is not taken for a day's reports."""
    assert len(traffic(hourly([0.99] * 20, submission="flood"), "w", 3).reported(0.9)) == 3


def test_the_interval_holds_in_bursty_traffic():
    """Where heated threads come in lumps, one for independent comments would not."""
    rng = random.Random(0)
    threads = [
        [(rng.uniform(0, DAY), rng.random() ** (1 / heat)) for _ in range(25)]
        for heat in (rng.choice([0.05] * 9 + [3]) for _ in range(400))
    ]
    found = coverage(threads, comments_per_day=250, per_day=10, days=7, trials=100)
    assert found.covered >= 90 > found.covered_if_independent


def test_later_traffic_gives_the_number_asked_for(bot):
    """The printed config lines give the workload asked for in a replay of the following week."""
    bodies = random.Random(1).choices(written_bodies(150), k=14 * 100)
    things = [
        {"id": f"c{n}", "body": body, "created_utc": 1.7e9 + n * DAY / 100}
        | {"link_id": f"t3_{n // 9}", "violated_rule": 2 * (n % 70 == 0)}
        for n, body in enumerate(bodies)
    ]
    first = write_archive(bot.folder / "first.jsonl", things[:700])
    found = json.loads(bot.command("calibrate", first, "--per-day", 30, "--json").stdout)
    assert found["forecast"]["mean"] == pytest.approx(30, abs=1)
    assert found["attacks"] == 10
    (path := bot.folder / "set.toml").write_text("\n".join(found["config"]))
    later = replayed([write_archive(bot.folder / "later.jsonl", things[700:])], load_config(path))
    reports = sum(case.filed == "report" for case in load_cases(later, load_config(path)).values())
    assert found["forecast"]["low"] <= reports / 7 <= found["forecast"]["high"] < 60


def test_from_stored_scores_it_waits_for_enough_of_the_same_weights(bot, reddit, monkeypatch):
    """It says how much it needs, and then what the threshold would have caught."""
    reddit.listings["other"] = []
    both = {"subreddits": ["changemyview", "other"], "dry_run": True}
    asked = ("calibrate", "--per-day", 12, "--subreddit", "r/ChangeMyView")

    bodies = [CALM] * 3 + [ATTACK] * 6

    def days(count):
        for _ in range(2 * count):
            bot.now += DAY / 2
            names = [reddit.post(body, link_id=f"t3_{bot.now:.0f}") for body in bodies]
            bot.poll(0)
        return names

    with monkeypatch.context() as patch:
        patch.setattr(bot.scorer, "card", replace(bot.scorer.card, id="older"))
        bot.start(**both)
        days(3)
    days(1)
    with pytest.raises(InputError, match=r"takes 3 days.*1\.0\. 54 .*other weights.*2\.0 more"):
        bot.command(*asked, **both)
    names = days(2)
    reddit.notify(names[0], 2)
    reddit.notify(names[-1], 2)
    reddit.post(CALM, subreddit="other")
    bot.poll()
    shown = bot.command(*asked, **both).stdout
    assert "caught 1 of 2 (50%)" in shown
    assert tomllib.loads(shown.partition("reload the bot:")[2])["overrides"]["changemyview"]
    with pytest.raises(InputError, match="--subreddit"):
        bot.command(*asked[:3], **both)
