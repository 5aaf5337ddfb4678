"""What the team is told, through real Apprise and a receiver on loopback."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from apprise.plugins.discord import NotifyDiscord
from hypothesis import given
from hypothesis import strategies as st

from bot.comment import DAY
from bot.daemon.notifying.channels import open_channels
from bot.daemon.notifying.notifier import Notifier
from bot.daemon.notifying.wording import inert
from bot.reddit.client import Outage
from tests.process import Daemon, damage, hominem, rows, until, write_config
from tests.receiver import SECRET, Receiver
from tests.standin import Fault
from tests.texts import ATTACK, INSULT, REWORDED


def notifier(bot):
    channels = open_channels(bot.config, bot.config.subreddits)
    return Notifier(bot.config, channels, lambda: bot.now)


def tell(bot, problem=None):
    """Start a notifier afresh, as a restart would, and let it finish one post a channel."""
    (fresh := notifier(bot)).tick(dict.fromkeys(bot.config.subreddits, problem))
    until(lambda: fresh.stop() or not any(one._posts for one in fresh._opened))


def test_a_dry_runs_reports_are_gathered_and_told_once(bot, reddit, chat):
    """Each has its quote and its link, and a burst fills few posts."""
    bot.start(dry_run=True, notify=[chat.url], reports_per_submission=50)
    names = [reddit.post(ATTACK) for _ in range(30)]
    bot.poll()
    for _ in range(3):
        tell(bot)
    assert [re.search(r"/_/(\w+)/", one)[1] for one in chat.messages(INSULT)] == names
    assert len(chat.posts) == 2


def test_a_budget_is_told_once_and_an_edit_each_time(bot, reddit, chat):
    """A live report is in the queue already, so it is not told."""
    bot.start(notify=[chat.url], reports_per_submission=1)
    reddit.submit("Ferries are best")
    first = reddit.post(ATTACK)
    for _ in range(2):
        reddit.post(ATTACK)
        bot.poll()
        tell(bot)
    [held] = chat.messages()
    assert "held back" in held
    assert '"Ferries are best" https://www.reddit.com/comments/post/' in held
    for body in (REWORDED, ATTACK):
        bot.now += 200
        reddit.approve(first)
        bot.look()
        tell(bot)
        reddit.edit(first, body)
        bot.look()
        tell(bot)
        tell(bot)
    assert [f"/{first}/" in one for one in chat.messages("edited into an attack")] == [True, True]


def test_each_subreddit_has_its_own_channels_and_topics(bot, reddit, chat):
    """What happened while a topic was off is not told when it is switched on."""
    reddit.listings["second"] = []
    with Receiver() as other:
        for off in (["dry_run"], []):
            own = {"second": {"notify": [other.url], "notify_off": []}}
            both = ["changemyview", "second"]
            bot.start(
                dry_run=True, subreddits=both, notify=[chat.url], notify_off=off, overrides=own
            )
            for name in both:
                reddit.post(ATTACK, subreddit=name)
            bot.poll()
            tell(bot)
    assert (len(chat.messages()), len(chat.messages("r/changemyview"))) == (1, 1)
    assert (len(other.messages()), len(other.messages("r/second"))) == (2, 2)


def test_a_message_outlasts_a_dead_channel_but_not_its_comment(bot, reddit, chat):
    """It waits as a report does, follows a corrected address, and repeats in no other channel."""
    with Receiver() as dead:
        dead.status = 500
        bot.start(dry_run=True, notify=[chat.url, dead.url])
        kept, deleted = reddit.post(ATTACK), reddit.post(REWORDED)
        bot.poll()
        for wait in (0, 1, 10):
            bot.now += wait
            tell(bot)
        assert dead.tries == 2
    reddit.delete(deleted)
    bot.look()
    assert bot.status()["changemyview"]["messages_waiting"] == 1
    with Receiver() as corrected:
        bot.start(dry_run=True, notify=[chat.url, corrected.url])
        tell(bot)
    assert [kept in one for one in corrected.messages()] == [True]
    assert len(chat.posts) == 1
    assert not bot.on_disk(SECRET)


def test_discord_gets_a_comment_as_plain_text(bot, reddit, chat, monkeypatch):
    """No ping, markup or link of the author's survives, and each post fits Discord's limit."""
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://{chat.host}")
    words = "@everyone <@123> ||x|| evil.example/a"
    bot.start(dry_run=True, notify=[f"discord://{'1' * 18}/{'t' * 68}"], always_report=[words])
    reddit.submit("**Bold** [link](https://evil.example) @here")
    for _ in range(51):
        reddit.post(words)
    bot.poll()
    tell(bot)
    while bot.store.messages.count_waiting("changemyview"):
        tell(bot)
    assert len(chat.messages("＠everyone")) == 50
    assert chat.messages("＊＊Bold＊＊")
    for post in chat.posts:
        assert len(post["content"]) <= 2000
        assert not re.search(r"[@<*|]|\]\(|evil\.example", post["content"])
        assert not post.keys() & {"embeds", "allow_mentions", "avatar_url"}


@given(st.text("@#*_~`|\\[]()<>:/. \nab1"))
def test_no_text_is_active_in_a_chat(text):
    """Nothing is left that pings, formats, links or starts a new line."""
    assert not re.search(r"[@#*~`|\\<>\n]|\]\(|://|\w\.\w|__|\b_|_\b", inert(text))


def test_a_week_is_summed_up_once(bot, reddit, chat):
    """The summary has the score and the most reported, without dismissed or older reports."""
    bot.start(notify=[chat.url])
    reddit.submit("Ferries are best")
    names = [reddit.post(ATTACK, author=name) for name in ("an_n", "an_n", "bob", "cat")]
    bot.poll()
    reddit.remove(names[0])
    reddit.approve(names[3])
    bot.hear()
    for seconds in (6 * DAY, DAY - 65, DAY, 6 * DAY):
        bot.now += seconds
        tell(bot)
    first, second = chat.messages("the last 7 days")
    assert "Reports upheld: 25% (1 of 4; 1 dismissed, 2 unknown)" in first
    assert '3 in "Ferries are best"' in first
    assert first.endswith("Users with most reports: u/an_n (2), u/bob (1)")
    assert "0 of 0" in second and "u/" not in second


def test_reports_that_do_not_get_through_are_a_failure(bot, reddit, chat):
    """The polls work, so nothing else would show it."""
    bot.start(notify=[chat.url])
    reddit.post(ATTACK)
    reddit.fault = lambda _, path: Fault(503) if path == "/api/report" else None
    for _ in range(4):
        with suppress(Outage):
            bot.poll(120)
        tell(bot)
    reddit.fault = lambda *_: None
    bot.poll(120)
    tell(bot)
    failing, recovered = chat.messages("r/changemyview")
    assert ("not reaching Reddit" in failing, "recovered" in recovered) == (True, True)


def test_a_failure_is_told_though_the_database_takes_nothing(bot, chat):
    """The recovery is told too."""
    running = notifier(bot.start(notify=[chat.url]))
    with closing(sqlite3.connect(bot.folder / "hominem.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        running.tick({"changemyview": "database: it is locked"})
    until(lambda: running.tick({"changemyview": None}) or chat.messages("recovered"))
    assert ["it is locked" in one for one in chat.messages()] == [True, False]


def test_a_hung_channel_delays_nothing_and_faults_are_told(reddit, chat, tmp_path):
    """The daemon tells of an outage, the recovery and its end, and logs no address."""
    with Receiver() as hung:
        hung.answering.clear()
        settings = {"poll_seconds": 0.05, "dry_run": False}
        notify = [f"{hung.url}?rto=600", chat.url]
        path = write_config(tmp_path, reddit.account(), notify=notify, **settings)
        with Daemon(path) as daemon:
            until(lambda: daemon.events("following"))
            reddit.fault = lambda *_: Fault(429, retry_after=0)
            until(lambda: chat.messages("r/changemyview is failing") and hung.tries)
            reddit.fault = lambda *_: None
            name = reddit.post(ATTACK)
            until(lambda: reddit.reported() == [name] and chat.messages("recovered"))
            assert (hung.tries, hung.posts) == (1, [])
            hung.answering.set()
            reddit.private.add("changemyview")
            assert daemon.process.wait(60) == 2
    assert "it is private" in chat.messages("r/changemyview: the bot is stopping")[0]
    assert SECRET not in daemon.log.read_text()
    damage(tmp_path)
    assert hominem("run", "--config", path).returncode == 2
    assert "is damaged" in chat.messages()[-1]


@pytest.mark.parametrize(("status", "said"), [(200, "ok    notify"), (404, "FAIL  notify")])
def test_doctor_sends_a_test_only_when_asked(bot, chat, status, said):
    """It names a bad address by its place, never by its text."""
    chat.status = status
    assert (bot.command("doctor", notify=[chat.url]).exit_code, chat.tries) == (0, 0)
    tested = bot.command("doctor", "--send-test", notify=[chat.url]).stdout
    wrong = bot.command("doctor", notify=[chat.url, f"nothing://{SECRET}"]).stdout
    assert (said in tested, chat.tries) == (True, 1)
    assert "FAIL  notify: address 2 of `notify`" in wrong
    assert SECRET not in tested + wrong


def test_without_notify_apprise_is_not_loaded(bot, reddit):
    """It would only cost memory, and nothing is stored for it either."""
    bot.start(dry_run=True)
    reddit.post(ATTACK)
    bot.poll()
    tell(bot, "A problem")
    assert rows(bot.folder, "SELECT 1 FROM messages UNION SELECT 1 FROM told") == []
    code = """import sys, bot.config as c, bot.daemon.running as r
r.open_channels(c.Config(), ["ab"]); sys.exit("apprise" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
