"""`hominem check PERMALINK`: why was this reported, or not?"""

import json

import pytest

from models.errors import InputError
from tests.texts import ATTACK, CALM, HEATED, INSULT


def link(name):
    return f"https://www.reddit.com/r/changemyview/comments/post/a_title/{name}/?context=3"


def test_a_decision_on_record_is_explained_without_asking_reddit(bot, reddit):
    """`check` shows the rule that decided, the highlight, and what moderators did."""
    bot.start(reports_per_day=1)
    sent, held, calm = map(reddit.post, (ATTACK, ATTACK, CALM))
    bot.poll()
    reddit.remove(sent)
    reddit.notify(sent, 2)
    bot.hear()
    reddit.requests.clear()
    shown = bot.command("check", link(sent)).stdout
    for fact in ("REPORT", f"{INSULT}»", "over_threshold", "Report: sent", "removed under rule 2"):
        assert fact in shown
    assert "Rule: daily_budget (the day's reports" in bot.command("check", link(held)).stdout
    row = json.loads(bot.command("check", link(calm), "--json").stdout)
    assert (row["id"], row["why"], row["recorded"]) == (calm, "under_threshold", True)
    assert reddit.requests == []


def test_a_record_outlasts_its_text(bot, reddit):
    """The decision of the time is shown, with the text from Reddit."""
    bot.start(attack_threshold=1)
    name = reddit.post(ATTACK)
    bot.poll()
    bot.days_pass(4)
    row = json.loads(bot.command("check", link(name), "--json").stdout)
    assert (row["why"], row["recorded"]) == ("under_threshold", True)
    assert INSULT in row["spans"][0]["text"]


def test_a_comment_that_the_bot_never_saw_is_judged_in_its_exchange(bot, reddit, scorer):
    """It says so, writes nothing, and creates no database."""
    name = None
    for body in HEATED:
        name = reddit.post(body, parent=name)
    row = json.loads(bot.command("check", link(name), "--json").stdout)
    assert (row["risk"], row["recorded"]) == (scorer.score([HEATED])[0].risk, False)
    reddit.remove(removed := reddit.post(ATTACK))
    shown = bot.command("check", link(removed)).stdout
    assert all(fact in shown for fact in ("no record", "Rule: removed", f"{INSULT}»"))
    assert reddit.writes() == []
    assert not (bot.folder / "hominem.db").exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [(link("nosuch"), "no comment nosuch"), ("https://redd.it/post", "hominem replay")],
)
def test_a_link_to_no_comment_is_refused(bot, url, cause):
    """It is not scored as if it were a comment's text."""
    with pytest.raises(InputError, match=cause):
        bot.command("check", url)
