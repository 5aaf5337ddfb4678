"""`hominem replay` and `check` as whole processes."""

import gzip
import json
import random

import pytest

from bot.archive import DEMO
from tests.process import hominem
from tests.texts import ATTACK, CALM, INSULT


def lines(things):
    return "".join(json.dumps(thing) + "\n" for thing in things)


def replay(*arguments):
    result = hominem("replay", "--json", *arguments)
    return result, {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}


@pytest.fixture(scope="module")
def demo():
    return replay("--demo")[1]


def test_the_demo_shows_highlights_reasons_and_a_summary(demo):
    """And says that it is model-written."""
    result = hominem("replay", "--demo")
    assert result.returncode == 0
    assert "model-written" in result.stderr
    assert "16  comments replayed" in result.stdout
    shown = " ".join(result.stdout.split())
    reports = [row for row in demo.values() if row["action"] == "report"]
    assert [row["id"] for row in reports] == ["demo03", "demo08", "demo14"]
    for row in reports:
        assert row["reason"] in shown
        assert f"«{row['spans'][0]['text']}»" in shown


def test_json_follows_the_documented_format(demo):
    """A risk needs two known ancestors, and a skipped comment has no scores."""
    assert list(demo["demo03"]) == ["id", "attack", "risk", "action", "why", "reason", "spans"]
    assert list(demo["demo03"]["spans"][0]) == ["start", "end", "text", "weight", "types"]
    assert demo["demo03"]["risk"] is None
    assert 0 < demo["demo04"]["risk"] < 1
    assert demo["demo01"]["reason"] is None
    assert demo["demo16"] == {
        "id": "demo16", "attack": None, "risk": None, "action": "skip", "why": "removed",
        "reason": None, "spans": [],
    }  # fmt: skip


def test_any_order_and_packing_gives_the_same_verdicts(demo, tmp_path):
    """Shuffled over a folder of files, gzipped or from Windows, with repeats and a post."""
    things = [json.loads(line) for line in DEMO.read_text().splitlines()]
    things += [things[0], things[2] | {"body": "[removed]"}, {"id": "p", "title": "A post"}]
    random.Random(0).shuffle(things)
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "a.jsonl.gz").write_bytes(gzip.compress(lines(things[:9]).encode()))
    as_text = [thing | {"created_utc": str(thing.get("created_utc", 0))} for thing in things[9:]]
    (tmp_path / "b.jsonl").write_text(lines(as_text) + "\n", encoding="utf-8-sig", newline="\r\n")
    result, rows = replay(tmp_path)
    assert result.returncode == 0
    assert list(rows.items()) == list(demo.items())


def test_id_and_body_are_enough(tmp_path):
    """Without times there is no day to budget."""
    (path := tmp_path / "a.jsonl").write_text(lines({"id": n, "body": ATTACK} for n in range(60)))
    assert [row["action"] for row in replay(path)[1].values()] == ["report"] * 60


def test_budgets_run_on_the_comments_own_times(tmp_path):
    """What is held back is shown, with no reason to file."""
    things = [{"id": str(n), "body": ATTACK, "created_utc": n * 50_000} for n in range(3)]
    (path := tmp_path / "a.jsonl").write_text(lines(things))
    (config := tmp_path / "c.toml").write_text("reports_per_day = 1")
    rows = replay(path, "--config", config)[1]
    assert [row["why"] for row in rows.values()] == [
        "over_threshold",
        "daily_budget",
        "over_threshold",
    ]
    assert (rows["1"]["action"], rows["1"]["reason"]) == ("none", None)
    assert "HELD BACK" in hominem("replay", path, "--config", config).stdout
    assert not (tmp_path / "hominem.db").exists()


def test_bad_lines_are_named_and_the_rest_is_replayed(tmp_path):
    """The exit status says so."""
    good = lines([{"id": "a", "body": CALM}])
    (path := tmp_path / "a.jsonl").write_text('{"id": "b"}\n{"id": \n' + good)
    (cut := tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(good.encode())[:-9])
    (wide := tmp_path / "wide.jsonl").write_text(good, encoding="utf-16")
    (array := tmp_path / "array.json").write_text(f"[{good}]")
    (empty := tmp_path / "empty.jsonl").touch()
    result, rows = replay(path, cut, wide, array, empty)
    assert (result.returncode, list(rows)) == (1, ["a"])
    for place in ("a.jsonl:1:", "a.jsonl:2:", "cut.jsonl.gz", "wide.jsonl is UTF-16"):
        assert place in result.stderr
    assert "array.json is a JSON array" in result.stderr
    assert "empty.jsonl is empty" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_missing_archive_is_one_line():
    """With exit status 2."""
    result = hominem("replay", "nowhere.jsonl")
    assert (result.returncode, result.stderr) == (
        2,
        "hominem: nowhere.jsonl: no such file or folder\n",
    )


def test_comment_text_stays_text_on_a_terminal(tmp_path):
    """Escapes and reordering marks go, and markup is shown as typed."""
    nasty = "\x1b]0;x\x07\x9b\u202e [bold]loud[/bold] :smile:"
    thing = {"id": "a\x1b[2J", "author": nasty, "link_id": nasty, "body": f"{ATTACK} {nasty}"}
    (path := tmp_path / "a.jsonl").write_text(lines([thing]))
    for flags in ([], ["--json"]):
        assert not set(shown := hominem("replay", path, *flags).stdout) & set("\x1b\x07\x9b\u202e")
        assert flags or "[bold]loud[/bold] :smile:" in shown


def test_check_shows_the_score_and_the_highlight(scorer):
    """From an argument or from standard input, as `replay` would."""
    [scores] = scorer.score([[ATTACK]])
    shown = hominem("check", ATTACK).stdout
    assert f"attack {scores.attack:.2f}" in shown
    assert INSULT in shown.partition("«")[2].partition("»")[0]
    assert (
        json.loads(hominem("check", "-", "--json", input=ATTACK).stdout)["attack"] == scores.attack
    )
    assert "NO REPORT" in hominem("check", CALM).stdout
