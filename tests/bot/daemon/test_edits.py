"""No edit hides an attack: it is reported, or shown to moderators if Reddit takes no report."""

import json

import pytest

from bot.comment import DAY
from bot.reddit.client import Outage
from tests.standin import Fault, StandIn
from tests.texts import ATTACK, CALM, GRAVE, HEATED, REWORDED


def waiting(bot, reddit, fault):
    bot.start(reports_per_day=1)
    name = reddit.post(ATTACK)
    reddit.fault = lambda _, path: fault if path == "/api/report" else None
    with pytest.raises(Outage):
        bot.poll()
    reddit.fault = lambda *_: None
    return name


def shown(bot):
    return [one["id"] for one in bot.status()["changemyview"]["edited_after_report"]]


@pytest.mark.parametrize("listed", [True, False])
def test_a_waiting_report_quotes_the_reworded_insult(bot, reddit, listed):
    """It keeps its place in the budget, whether a poll or the delivery finds the edit."""
    name = waiting(bot, reddit, Fault(503))
    reddit.edit(name, REWORDED)
    if not listed:
        reddit.listings["changemyview"].clear()
    bot.poll(60)
    [(reported, reason, _)] = reddit.reports
    assert (reported, "moron" in reason) == (name, True)


def test_an_attack_that_is_edited_away_and_back_is_reported(bot, reddit):
    """Its first report was dropped after an attempt that never landed."""
    name = waiting(bot, reddit, Fault(503))
    for body in (CALM, ATTACK):
        reddit.edit(name, body)
        bot.poll(60)
    assert reddit.reported() == [name]


def test_a_dry_runs_flag_does_not_use_up_the_report(bot, reddit):
    """A comment that is made worse after the bot goes live is reported."""
    bot.start(dry_run=True)
    name = reddit.post(ATTACK)
    bot.poll()
    bot.start().poll()
    reddit.edit(name, GRAVE)
    bot.poll()
    assert reddit.reported() == [name]


def test_an_approval_does_not_cover_an_unmarked_edit(bot, reddit):
    """Reddit goes on showing the comment as approved and unedited."""
    bot.start()
    name = reddit.post(CALM)
    bot.poll()
    reddit.approve(name)
    bot.poll()
    reddit.edit(name, GRAVE)
    bot.poll()
    assert reddit.reported() == [name]


@pytest.mark.parametrize("wait", [5, 600], ids=["unmarked", "marked"])
@pytest.mark.parametrize("dismiss", [StandIn.approve, StandIn.ignore_reports])
def test_a_dismissed_comment_that_is_edited_into_an_attack_is_shown(
    bot, reddit, dismiss, wait, capsys
):
    """The log and `status` show it until a moderator acts, though the bot never saw it approved."""
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    dismiss(reddit, name)
    bot.now += wait
    reddit.edit(name, GRAVE)
    capsys.readouterr()
    bot.hear()
    assert "edited_after_report" in "".join(capsys.readouterr())
    bot.look()
    assert (reddit.reported(), shown(bot)) == ([name], [name])
    assert "worthless" in bot.command("status").stdout
    reddit.approve(name)
    bot.look()
    assert shown(bot) == []


def test_check_does_not_call_the_new_words_approved(bot, reddit):
    """It names the rule, and says that the approval came first."""
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    reddit.approve(name)
    bot.hear(600)
    reddit.edit(name, GRAVE)
    bot.poll()
    link = f"https://www.reddit.com/comments/post/_/{name}/"
    text = bot.command("check", link).stdout
    assert "EDITED INTO AN ATTACK" in text and "approved before the edit" in text
    row = json.loads(bot.command("check", link, "--json").stdout)
    assert (row["why"], row["grave"]) == ("edited_after_report", True)


def test_an_edit_after_a_report_that_landed_unanswered_is_shown(bot, reddit):
    """The bot learns only afterwards that the comment's one report is gone."""
    name = waiting(bot, reddit, Fault(500, landed=True))
    reddit.approve(name)
    reddit.edit(name, GRAVE)
    bot.poll(60)
    assert (reddit.reported(), shown(bot)) == ([name], [name])


def test_a_warned_comment_that_is_edited_into_an_attack_is_shown(bot, reddit):
    """Its report says that no one is accused."""
    bot.start(early_warnings=True, warning_threshold=0.05, attack_threshold=1)
    name = None
    for body, author in zip(HEATED, ("ann", "bob", "ann"), strict=True):
        name = reddit.post(body, parent=name, author=author)
    bot.poll()
    reddit.edit(name, GRAVE)
    bot.start().poll()
    assert (reddit.reported(), shown(bot)) == ([name], [name])


def test_an_edit_of_a_comment_that_is_still_in_the_queue_is_not_shown(bot, reddit):
    """Moderators will read the new words there."""
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    reddit.edit(name, GRAVE)
    bot.poll()
    assert (bot.whys(), shown(bot)) == ({name: "already_reported"}, [])


def test_a_restored_comment_is_not_taken_for_an_edited_one(bot, reddit):
    """Without a moderator's account, the bot sees its words go and come back."""
    bot.start(login=False, dry_run=True)
    name = reddit.post(ATTACK)
    bot.poll()
    for act in (reddit.remove, reddit.approve):
        act(name)
        bot.look(200)
    bot.look(DAY)
    assert (bot.whys(), shown(bot)) == ({name: "already_reported"}, [])
