"""Budgets ration ordinary reports, and never hide the worst comment."""

from contextlib import suppress

import pytest

from bot.comment import DAY
from bot.deciding.budgets import CEILING
from bot.reddit.client import Outage
from tests.standin import Fault, StandIn
from tests.texts import ATTACK, CALM, GRAVE


def fill(bot, reddit, **settings):
    """Use up a submission's budget, and have one more attack held back."""
    bot.start(**settings)
    filed = [reddit.post(ATTACK) for _ in range(10)]
    bot.poll()
    bot.now += 3600
    held = reddit.post(ATTACK)
    bot.poll()
    assert bot.reports()[held] == "held: submission_budget"
    return filed, held


@pytest.mark.parametrize("budget", ["reports_per_day", "reports_per_submission"])
@pytest.mark.parametrize("size", [0, 2])
def test_grave_attacks_pass_a_budget_up_to_its_ceiling(bot, reddit, budget, size):
    """A budget of 0 still means none."""
    bot.start(**{budget: size})
    mild = [reddit.post(ATTACK) for _ in range(3)]
    grave = [reddit.post(GRAVE) for _ in range(12)]
    bot.poll()
    assert sorted(reddit.reported()) == mild[:size] + grave[: size * (CEILING - 1)]


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(
    "act", [StandIn.remove, StandIn.approve, StandIn.ignore_reports, StandIn.delete]
)
def test_a_settled_report_frees_its_place(bot, reddit, act, dry_run, capsys):
    """That needs no mod log, and the comment may have left the first page. The log says so."""
    filed, held = fill(bot, reddit, dry_run=dry_run)
    reddit.listings["changemyview"].clear()
    act(reddit, filed[0])
    capsys.readouterr()
    bot.look()
    assert bot.reports()[held] == ("dry_run" if dry_run else "sent")
    assert "released" in "".join(capsys.readouterr())
    assert bot.whys()[held] == "over_threshold"


def test_dropped_reports_take_no_place(bot, reddit):
    """Ten that their author edits away while they wait leave both budgets whole."""
    bot.start(reports_per_day=10)
    reddit.fault = lambda _, path: Fault(503) if path == "/api/report" else None
    names = [reddit.post(ATTACK) for _ in range(10)]
    with suppress(Outage):
        bot.poll()
    reddit.fault = lambda *_: None
    for name in names:
        reddit.edit(name, CALM)
    bot.poll(60)
    assert bot.status()["changemyview"]["reports"]["used"] == 0
    name = reddit.post(ATTACK)
    bot.poll()
    assert reddit.reported() == [name]


def test_what_was_held_goes_out_worst_first(bot, reddit):
    """A grave attack goes before an older mild one, and that before a new one."""
    bot.start(reports_per_submission=1)
    filed = [reddit.post(GRAVE) for _ in range(CEILING)]
    mild, grave = reddit.post(ATTACK), reddit.post(GRAVE)
    bot.poll()
    for name in filed:
        reddit.remove(name)
    bot.start(reports_per_submission=1).poll()
    reddit.remove(grave)
    reddit.post(ATTACK)
    bot.poll()
    assert reddit.reported() == [*filed, grave, mild]


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(
    "act",
    [
        lambda bot, name: bot.reddit.remove(name),
        lambda bot, name: bot.reddit.approve(name),
        lambda bot, name: bot.reddit.delete(name),
        lambda bot, name: bot.reddit.edit(name, CALM),
        lambda bot, name: setattr(bot, "now", bot.now + DAY),
    ],
    ids=["removed", "approved", "deleted", "edited", "old"],
)
def test_a_held_report_that_no_longer_stands_stays_held(bot, reddit, act, dry_run):
    """Room comes, but too late for it."""
    filed, held = fill(bot, reddit, dry_run=dry_run)
    act(bot, held)
    reddit.remove(filed[0])
    bot.look()
    assert bot.reports()[held].startswith("held")


def test_a_held_report_goes_out_when_the_day_has_moved_on(bot, reddit):
    """No moderator needs to act, and no new comment needs to come."""
    _, held = fill(bot, reddit)
    bot.poll(DAY - 3700)
    assert held not in reddit.reported()
    bot.poll(200)
    assert held in reddit.reported()
