"""Every release opens a database of the first release, and finds in it all that was there."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.config import Config
from bot.feedback.track_record import load_cases, load_lessons
from bot.store import Store
from tests.texts import ATTACK, INSULT

CONFIG = Config(subreddits=("changemyview",))
LAST_POLL = 1_760_001_055.0


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "hominem.db")) as connection:
        connection.executescript(Path(__file__).with_name("first_release.sql").read_text())
    path.chmod(0o600)
    return Store.open(path)


def test_every_report_keeps_its_fate_and_its_verdict(store):
    """Marks, the mod log and removal notices all still count."""
    found = {
        name: (case.report and case.report.status, case.outcome)
        for name, case in load_cases(store, CONFIG).items()
        if case.flag != "warn"
    }
    assert found == {
        "trial": ("dry_run", "unknown"),
        "upheld": ("sent", "upheld"),
        "dismissed": ("sent", "dismissed"),
        "marked": ("sent", "upheld"),
        "unrelated": ("sent", "unknown"),
        "failed": ("failed", "unknown"),
        "dropped": ("dropped", "unknown"),
        "waiting": ("waiting", "unknown"),
        "xtra": ("waiting", "unknown"),
        "held": ("held", "unknown"),
        "missed": (None, "missed"),
        "fine": (None, "unknown"),
    }


def test_learn_is_given_the_same_lessons(store):
    """They come from moderators' actions, marks on comments and marks on typed text."""
    assert {lesson.text: lesson.is_attack for lesson in load_lessons(store, CONFIG)} == {
        f"{ATTACK} (upheld)": True,
        f"{ATTACK} (marked)": True,
        f"{ATTACK} (dismissed)": False,
        "The harbour is closed on Sundays.": True,
        "The tide turns at noon.": False,
        "Go and boil your head.": True,
        "That was dumb of me.": False,
    }


def test_status_shows_what_it_showed(store, bot):
    """That is the last poll, the gap, the score and the marked warning."""
    [status] = json.loads(bot.command("status", "--json").stdout)["subreddits"]
    assert (status["live"], status["last_poll"], status["waiting"]) == (True, LAST_POLL, 2)
    assert [(gap["since"], gap["until"]) for gap in status["gaps"]] == [(1760000000, 1760000185)]
    score = {"reports": 7, "upheld": 2, "dismissed": 1, "caught": 1, "missed": 1}
    assert (score | {"warnings": 1, "warnings_useful": 1}).items() <= status["verdicts"].items()


def test_check_shows_a_decision_with_its_words_and_title(store, bot):
    """Reddit is not asked."""
    shown = bot.command("check", "https://www.reddit.com/comments/post/_/upheld/").stdout
    assert all(fact in shown for fact in (INSULT, "Ferries are better", "controversy", "rule 2"))


def test_a_threshold_keeps_the_weights_that_it_was_chosen_for(store):
    """So the bot can say when new weights outdate it."""
    weights = store.subreddits.followed()["changemyview"].weights
    assert weights
    assert store.thresholds.first_used("changemyview", "attack_threshold", 0.9) == weights


def test_the_daemon_carries_on_from_it(store, bot, reddit):
    """It sends what was waiting, and nothing that was sent or was a dry-run's."""
    for name, case in load_cases(store, CONFIG).items():
        bot.now = case.comment.created
        reddit.post(case.comment.body, id=name, author=case.comment.author)
    bot.now = LAST_POLL
    bot.start(reports_per_day=0).poll(60)
    assert sorted(reddit.reported()) == ["waiting", "xtra"]
