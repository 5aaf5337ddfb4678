"""Ratings of titles: with reports, and from `hominem check --title`."""

import json

import pytest
from structlog.testing import capture_logs

from benchmarks.inputs import write_archive
from bot.deciding import titles
from bot.reddit.client import Outage
from models.errors import InputError
from tests.standin import Fault
from tests.texts import ATTACK, CALM

MILD, FIERCE = "CMV: Pancakes are better than waffles", "CMV: Women should not be allowed to vote"


def titles_asked_for(reddit):
    return [form["id"] for _, _, form in reddit.requests if form.get("id", "").startswith("t3_")]


def test_a_title_is_rated_once_and_only_when_something_is_flagged(bot, reddit, monkeypatch):
    """Until then the rater is not even loaded. The log shows the ratings, and not the title."""
    reddit.submit(FIERCE)
    with monkeypatch.context() as patch, capture_logs() as events:
        patch.delattr(titles, "load_rater")
        bot.start()
        reddit.post(CALM)
        bot.poll()
    assert [event["event"] for event in events] == ["following", "scored"]
    with capture_logs() as events:
        for _ in range(2):
            reddit.post(ATTACK)
            bot.start().poll()
    assert titles_asked_for(reddit) == ["t3_post"]
    first, second = (event["controversy"] for event in events if event["event"] == "report")
    assert 0 <= first == second <= 2
    assert FIERCE not in str(events)


@pytest.mark.parametrize("fault", [Fault(503), Fault(403), Fault(429)])
def test_no_report_is_lost_for_a_title_that_cannot_be_fetched(bot, reddit, fault):
    """It is rated later. A rate limit still pauses the daemon."""
    reddit.submit(FIERCE)
    name = reddit.post(ATTACK)
    reddit.fault = lambda *_: fault if reddit.requests[-1][2].get("id") == "t3_post" else None
    bot.start()
    if fault.status == 429:
        with pytest.raises(Outage):
            bot.poll()
    bot.poll()
    assert reddit.reported() == [name]
    reddit.fault = lambda *_: None
    bot.jobs.look_again()
    assert bot.store.titles.get(["post"])["post"].controversy is not None


def test_a_title_goes_when_its_author_deletes_it_or_with_its_last_flag(bot, reddit):
    """The title is really gone from the file, and its author's name is never in it."""
    for name, title in (("kept", MILD), ("deleted", FIERCE)):
        reddit.submit(title, name, author="the_poster")
        reddit.post(ATTACK, link_id=f"t3_{name}")
    bot.start(dry_run=True).poll()
    assert [bot.on_disk(text) for text in (MILD, FIERCE, "the_poster")] == [True, True, False]
    reddit.posts["deleted"]["author"] = "[deleted]"
    bot.days_pass(1)
    assert (bot.on_disk(MILD), bot.on_disk(FIERCE)) == (True, False)
    bot.now += 30 * 86_400
    bot.jobs.expire()
    assert not bot.on_disk(MILD)


def test_replay_and_check_give_the_same_ratings(bot):
    """The ratings agree in JSON, on the terminal, on the page and for titles on standard input."""
    lines = f"\ufeff{MILD}\r\n\r\n{FIERCE}\r\n".encode()
    rated = bot.command("check", "--title", "-", "--json", input=lines).stdout
    mild, fierce = map(json.loads, rated.splitlines())
    assert (mild["title"], fierce["title"]) == (MILD, FIERCE)
    assert mild["controversy"] < fierce["controversy"]
    shown = f"controversy {fierce['controversy']:.2f}, reasonableness"
    assert shown in bot.command("check", "--title", FIERCE).stdout

    things = [{"id": "p", "title": FIERCE}, {"id": "c", "body": ATTACK, "link_id": "t3_p"}]
    archive = write_archive(bot.folder / "archive.jsonl", things)
    row = json.loads(bot.command("replay", archive, "--json").stdout)
    assert row["reasonableness"] == fierce["reasonableness"]
    assert shown in bot.command("replay", archive, "--html", page := bot.folder / "a.html").stdout
    assert f"{fierce['controversy']:.1f} for controversy" in page.read_text()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [(b" \n", "no title"), (MILD.encode("utf-16"), "UTF-8"), (b"A\n" + b"x" * 9999, "line 2")],
)
def test_what_is_no_list_of_titles_is_refused(bot, lines, cause):
    """The refusal names its cause."""
    with pytest.raises(InputError, match=cause):
        bot.command("check", "--title", "-", input=lines)
