"""No report is sent twice, and none is lost."""

from contextlib import suppress

import pytest

from bot.comment import DAY
from bot.reddit.client import Outage
from tests.standin import Fault
from tests.texts import ATTACK, CALM


def failing(bot, reddit, fault):
    """Post an attack whose report meets `fault`, as later ones will until it is lifted."""
    bot.start()
    name = reddit.post(ATTACK)
    reddit.fault = lambda _, path: fault if path == "/api/report" else None
    with pytest.raises(Outage):
        bot.poll()
    assert bot.reports() == {name: "waiting"}
    return name


@pytest.mark.parametrize("fault", [Fault(500, landed=True), Fault(None, landed=True)])
def test_a_report_that_landed_unanswered_is_not_sent_again(bot, reddit, fault):
    """Neither PRAW nor a restart repeats a report that Reddit has taken."""
    name = failing(bot, reddit, fault)
    bot.start().poll(60)
    bot.poll(3600)
    assert reddit.writes() == ["/api/report"]
    assert bot.reports() == {name: "sent"}


@pytest.mark.parametrize(
    "fault",
    [
        Fault(429),
        Fault(503),
        Fault(None),
        Fault(200, body=b"<html>"),
        Fault(200, body=b'{"json": {"errors": [["RATELIMIT", "Take a break.", "ratelimit"]]}}'),
    ],
)
def test_a_failed_report_is_filed_later(bot, reddit, fault):
    """A report that failed is filed after a wait, even across a restart."""
    name = failing(bot, reddit, fault)
    reddit.fault = lambda *_: None
    bot.start().poll(1)
    assert reddit.reports == []
    bot.poll(60)
    assert reddit.reported() == [name]


def test_a_backlog_drains_though_every_fifth_request_fails(bot, reddit):
    """However many are waiting, a round needs few answers to get some of them out."""
    bot.start(reports_per_day=999, reports_per_submission=999)
    attacks = [reddit.post(ATTACK) for _ in range(450)]
    bot.jobs.poll("changemyview")
    reddit.fault = lambda *_: None if len(reddit.requests) % 5 else Fault(429)
    for _ in range(200):
        bot.now += 5
        with suppress(Outage):
            bot.jobs.send()
    assert sorted(reddit.reported()) == attacks


def test_a_report_outlasts_any_outage_of_reporting(bot, reddit):
    """It is tried every few minutes, for 45 minutes and then for days, and `status` says so."""
    name = failing(bot, reddit, Fault(500))
    for wait in [150] * 18 + [DAY] * 4:
        with pytest.raises(Outage):
            bot.poll(wait)
    assert bot.command("status").exit_code == 1
    reddit.fault = lambda *_: None
    bot.poll(120)
    assert reddit.reported() == [name]
    assert bot.command("status").exit_code == 0


def test_a_report_that_always_fails_does_not_block_the_next(bot, reddit):
    """The one that has been tried least goes first."""
    stuck = failing(bot, reddit, Fault(500))
    reddit.fault = lambda method, _: (
        Fault(500) if method == "POST" and reddit.requests[-1][2]["id"] == f"t1_{stuck}" else None
    )
    name = reddit.post(ATTACK)
    with pytest.raises(Outage):
        bot.poll(60)
    assert reddit.reported() == [name]


def test_a_rejected_report_does_not_block_the_next(bot, reddit):
    """Reddit's reason is recorded."""
    bot.start()
    first, second = reddit.post(ATTACK), reddit.post(ATTACK)
    faults = [Fault(200, body=b'{"json": {"errors": [["NOT_ALLOWED", "no", "id"]]}}')]
    reddit.fault = lambda _, path: faults.pop() if faults and path == "/api/report" else None
    bot.poll()
    assert bot.reports() == {first: "failed: NOT_ALLOWED", second: "sent"}


@pytest.mark.parametrize(
    ("act", "why"),
    [
        (lambda reddit, name: reddit.remove(name), "removed"),
        (lambda reddit, name: reddit.remove(name, by="AutoModerator"), "removed"),
        (lambda reddit, name: reddit.delete(name), "deleted"),
        (lambda reddit, name: reddit.approve(name), "approved"),
        (lambda reddit, name: reddit.edit(name, CALM), "edited"),
    ],
)
def test_a_pointless_report_is_dropped_and_recorded(bot, reddit, act, why):
    """A report is dropped if someone acts on its comment while it waits."""
    name = failing(bot, reddit, Fault(503))
    reddit.fault = lambda *_: None
    act(reddit, name)
    bot.poll(60)
    assert reddit.reports == []
    assert bot.reports() == {name: f"dropped: {why}"}


def test_waiting_reports_count_against_the_budget(bot, reddit):
    """A long outage does not end in two days' reports at once."""
    first = failing(bot, reddit, Fault(429))
    reddit.fault = lambda *_: None
    bot.now += DAY + 60
    reddit.post(ATTACK)
    bot.start(reports_per_day=1).poll()
    assert reddit.reported() == [first]


def test_going_live_sends_no_old_decisions(bot, reddit):
    """A dry-run's decisions are never sent, and do not use up the live budget."""
    bot.start(dry_run=True)
    reddit.post(ATTACK)
    bot.poll()
    assert reddit.writes() == []
    bot.start(reports_per_day=1)
    new = reddit.post(ATTACK)
    bot.poll()
    assert reddit.reported() == [new]


def test_going_back_to_dry_run_sends_nothing_that_was_waiting(bot, reddit):
    """A report that was waiting is dropped, and stays so when the bot goes live again."""
    name = failing(bot, reddit, Fault(503))
    reddit.fault = lambda *_: None
    bot.start(dry_run=True).poll(60)
    bot.start().poll(60)
    assert reddit.reports == []
    assert bot.reports() == {name: "dropped: no_longer_live"}
