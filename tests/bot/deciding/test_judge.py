"""The slow search for an exchange's heated words is made only where someone will see them."""

import pytest

from benchmarks.inputs import write_archive
from bot.config import Config
from bot.replay.replaying import replayed
from tests.texts import HEATED

THINGS = [
    {"id": f"c{n}", "body": body, "author": "ab"[n % 2], "parent_id": f"t1_c{n - 1}"}
    for n, body in enumerate(HEATED)
]


@pytest.mark.parametrize(
    ("early_warnings", "threshold", "why"),
    [(True, 0.05, "heating_up"), (True, 1, "under_threshold"), (False, 0.05, "warnings_off")],
)
def test_a_replay_finds_them_only_for_a_warning(scorer, tmp_path, early_warnings, threshold, why):
    """Its decision says all the same that a warning was due."""
    config = Config(early_warnings=early_warnings, warning_threshold=threshold, attack_threshold=1)
    spool = replayed([write_archive(tmp_path / "a.jsonl", THINGS)], config, scorer=scorer)
    [last] = spool.scores.notable(["c2"], [])
    assert (last.why, bool(last.heat)) == (why, why == "heating_up")


def test_the_daemon_finds_them_without_warnings(bot, reddit):
    """The review shows them under "Likely to turn"."""
    bot.start(early_warnings=False, attack_threshold=1)
    name = None
    for body in HEATED:
        name = reddit.post(body, parent=name)
    bot.poll()
    [last] = bot.store.scores.notable([name], [])
    assert last.heat
