"""`hominem automod` and `replay --automod`, from the command line to what they print."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bot.comment import DAY
from models.automod.rules import Item, Ruleset
from tests.archives import run
from tests.browser import NARROW
from tests.texts import ATTACK, CALM, GRAVE, REWORDED

WORD_LIST = """\
# Our word list
---
body (regex): ['ferry timetable', '<b>.*', 'pathetic']
action: filter
action_reason: "Listed: {{match}}"
author:
  comment_karma: "< 50"
"""
MARKUP = "<b>=1+1</b> \x1b[2J<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rules.yaml").write_text(WORD_LIST)


def archive(bodies, days=10, **more):
    """Write comments at an even pace, in threads of five. Moderators removed each GRAVE."""
    things = [
        {
            "id": f"c{n}x",
            "body": body,
            "link_id": f"t3_p{n // 5}",
            "author": f"user{n}",
            "subreddit": "ferries",
            "created_utc": 1_700_000_000 + n * days * DAY // len(bodies),
            "label": int(body == GRAVE),
        }
        | more
        for n, body in enumerate(bodies)
    ]
    Path("archive.jsonl").write_text("\n".join(map(json.dumps, things)))
    return "archive.jsonl"


def test_with_no_argument_it_prints_rules_and_nothing_else():
    """A larger share gives more of them."""
    default, wider = run("automod"), run("automod", "--per-thousand", 10)
    assert (default.returncode, default.stderr) == (0, "")
    assert "possible personal attack" in Ruleset(default.stdout).apply(Item(ATTACK)).reason
    assert len(wider.stdout) > len(default.stdout)


def test_the_rules_follow_the_config():
    """They take in its listed words, its ignored users and threads, and its wording."""
    Path("hominem.toml").write_text(
        'subreddits = ["ferries"]\nalways_report = ["hovercraft"]\nignore_users = ["u/Ann"]\n'
        'ignore_submissions = ["abc123"]\nreport_wording = "rude: it\'s {rule}"\n'
        "[overrides.ferries]\nkind_rules = { default = 1, trolling = 7 }"
    )
    rules = Ruleset(run("automod", "--per-thousand", 10).stdout)
    listed = rules.apply(Item("A H0VERCRAFT"))
    assert listed.reason == '"H0VERCRAFT" - rude: it\'s Rule 1 (listed words)'
    assert "Rule 7" in rules.apply(Item("You are a troll.")).reason
    assert "Rule 1" in rules.apply(Item("You are a liar.", "Ann-2")).reason
    assert not rules.apply(Item(ATTACK, "ann")) and not rules.apply(
        Item(ATTACK, submission="abc123")
    )


def test_it_fits_an_archive_to_the_workload_and_measures_on_other_threads():
    """The rules alone go to standard output."""
    kinds = [GRAVE, REWORDED, "Shut up.", "You are an idiot.", *[CALM] * 17]
    bodies = kinds * 30
    results = {n: run("automod", archive(bodies), "--per-day", n) for n in (4, 13)}
    for asked, result in results.items():
        rules = Ruleset(result.stdout)
        daily = sum(bool(rules.apply(Item(body))) for body in bodies) / 10
        assert result.returncode == 0 and asked - 4 <= daily <= asked
    said = " ".join(results[13].stderr.split())
    fitted, others = (
        int(re.search(rf"{word} (\d+) comments", said)[1]) for word in ("fitted to", "tried on")
    )
    assert fitted + others == len(bodies) and fitted > others > 0
    assert re.search(r"removed attacks \d+ \(100%\) \d+ \(100%\)", said)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--per-thousand", 0], "above 0"),
        (["--per-thousand", "nan"], "above 0"),
        (["--per-thousand", 500], "at most"),
        (["--per-day", 5], "name an archive"),
        (["archive.jsonl"], "--per-day"),
        (["archive.jsonl", "--per-day", 0], "above 0"),
        (["archive.jsonl", "--per-day", 5], "too little data"),
    ],
)
def test_what_cannot_be_done_is_refused_and_no_rules_are_printed(arguments, cause):
    """The message names the cause."""
    archive([CALM] * 20)
    result = run("automod", *arguments)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_fitting_needs_times():
    """There is no day to count in without them."""
    result = run("automod", archive([CALM] * 200, created_utc=None), "--per-day", 5)
    assert result.returncode == 2 and "created_utc" in result.stderr


def test_fitting_needs_no_training_library():
    """The base install has none of them."""
    code = "import sys, bot.commands.automod.fitted, models.automod.build; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "transformers", "sklearn", "scipy"} & set(modules)


def test_a_replay_shows_a_word_list_beside_the_model():
    """The terminal, the JSON and the spreadsheet agree, and name the check that was not applied."""
    arguments = [
        "replay",
        archive([ATTACK, CALM, GRAVE, MARKUP, "Yes."]),
        "--automod",
        "rules.yaml",
    ]
    shown = run(*arguments, "--csv", "flags.csv").stdout
    assert shown.count("AUTOMODERATOR") == 3 and "\x1b" not in shown
    assert re.search(r"Reports +3 +2", shown)
    assert re.search(r"Caught, of 1 removed attacks +0 \(0%\) +1 \(100%\)", shown)
    assert "Line 3: cannot apply `author: comment_karma`" in shown
    found = [json.loads(line)["automod"] for line in run(*arguments, "--json").stdout.splitlines()]
    assert found[0] == {"action": "filter", "reason": "Listed: pathetic", "words": "pathetic"}
    assert [bool(one) for one in found] == [True, True, False, True, False]
    rows = csv.DictReader(Path("flags.csv").read_text("utf-8-sig").splitlines())
    actions = {row["id"]: row["automod_action"] for row in rows}
    assert actions == {"c0x": "filter", "c1x": "filter", "c2x": "", "c3x": "filter"}


def test_the_page_lists_what_each_reports_alone(open_page):
    """What a rule matched stays text, and the page fits a narrow phone."""
    run(
        "replay",
        archive([ATTACK, CALM, GRAVE, MARKUP]),
        "--automod",
        "rules.yaml",
        "--html",
        "a.html",
    )
    page = open_page(Path("a.html").absolute().as_uri(), NARROW)
    expect(page.locator("#automod")).to_contain_text("comment_karma")
    for tab, ids in {
        "Model only": ["c2x"],
        "AutoModerator": ["c3x", "c1x", "c0x"],
        "Rules only": ["c3x", "c1x"],
    }.items():
        page.locator("nav a", has_text=tab).click()
        expect(page.locator(".card")).to_have_count(len(ids))
        assert [card.get_attribute("data-id") for card in page.locator(".card").all()] == ids
    expect(page.locator(".card q").first).to_contain_text("<script>alert(1)</script>")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("idiot\nmoron", "no rule"),
        ("a: [", "line 1"),
        ("#" * 2**21, "bytes"),
    ],
    ids=["missing", "bare words", "broken", "huge"],
)
def test_rules_that_cannot_be_used_are_refused_before_the_replay(text, cause):
    """The message names the file."""
    if text:
        Path("bad.yaml").write_text(text)
    result = run("replay", "--demo", "--automod", "bad.yaml")
    assert (result.returncode, result.stdout) == (2, "")
    assert "bad.yaml: " in result.stderr and cause in result.stderr


def test_a_replay_says_what_the_archive_gives_a_check_nothing_to_work_on():
    """That holds for the config's `ignore_flairs` too."""
    Path("hominem.toml").write_text('ignore_flairs = ["Meta"]')
    Path("rules.yaml").write_text("body: ferry\nis_top_level: false\naction: report")
    result = run("replay", archive([CALM]), "--automod", "rules.yaml")
    assert "names no parents, so `is_top_level`" in result.stdout
    assert "ignore_flairs did nothing" in result.stderr
