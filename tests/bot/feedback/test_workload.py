"""What `calibrate` and the pages say a threshold would file is what the bot files."""

import random

import pytest

from benchmarks.inputs import write_archive
from bot.comment import DAY
from bot.config import Config
from bot.feedback.workload import would_file
from bot.replay.replaying import replayed
from bot.report import COUNTED
from tests.texts import ATTACK, CALM, GRAVE, REWORDED

CONFIG = Config(
    subreddits=("one", "two"),
    reports_per_day=12,
    reports_per_submission=2,
    overrides={"two": {"reports_per_day": 3}},
)


def flame_wars(seed):
    """Write six days of attacks in two subreddits, some of which draw a removal notice."""
    rng, things = random.Random(seed), []
    for n in range(350):
        posted, submission = 1.7e9 + rng.uniform(0, 6 * DAY), rng.randrange(6)
        place = {"link_id": f"t3_{submission}", "subreddit": ("one", "two")[submission < 2]}
        body = rng.choice([ATTACK, REWORDED, GRAVE, CALM])
        things.append({"id": f"c{n}", "body": body, "created_utc": posted} | place)
        if rng.random() < 0.3:
            things.append(
                {"id": f"n{n}", "body": "Removed: Rule 2", "parent_id": f"t1_c{n}"}
                | {"created_utc": posted + rng.uniform(0, DAY), "distinguished": "moderator"}
                | place
            )
    return things


@pytest.mark.parametrize("seed", range(3))
def test_the_forecast_names_the_very_comments_that_a_replay_reports(tmp_path, scorer, seed):
    """Grave attacks, freed places and reports that go out later are all among them."""
    spool = replayed([write_archive(tmp_path / "a.jsonl", flame_wars(seed))], CONFIG, scorer=scorer)
    reports = spool.reports.all()
    filed = {name for name, report in reports.items() if report.status in COUNTED}
    found = would_file(spool.scores.candidates(0.05), CONFIG.rules, scorer.card, None)
    assert {one.id for one in found} == filed < reports.keys()
    assert any(reports[one.id].at > one.created for one in found)
