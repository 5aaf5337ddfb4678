"""`hominem replay` and `check`, from the command line to what they print."""

import csv
import gzip
import html
import json
import random
import re
import signal
import subprocess

import pytest

from bot.archive import DEMO
from bot.config import Config
from bot.deciding import judge
from bot.output.pages import files
from bot.replay.replaying import replayed
from tests.archives import convokit, dump, lines, run, table, zipped
from tests.process import COMMAND, ENVIRONMENT, hominem, write_config
from tests.texts import ATTACK, CALM, INSULT

THINGS = [json.loads(line) for line in DEMO.read_text().splitlines()]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replay(*arguments):
    result = run("replay", "--json", *arguments)
    return result, {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}


@pytest.fixture(scope="module")
def demo():
    return replay("--demo")[1]


def test_the_demo_shows_highlights_reasons_and_a_summary(demo):
    """And says that it is model-written."""
    result = run("replay", "--demo")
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
    """Shuffled over a folder of files of several forms, with poorer repeats and a post."""
    bare = {key: THINGS[3][key] for key in ("id", "body")}
    things = [
        *THINGS,
        THINGS[0],
        THINGS[2] | {"body": "[removed]"},
        bare,
        {"id": "p", "title": "A"},
    ]
    (tmp_path / "more").mkdir()
    for seed in range(3):
        random.Random(seed).shuffle(things)
        (tmp_path / "more" / "a.zst").write_bytes(dump(lines(things[:9])))
        (tmp_path / "b.json").write_bytes(lines([things[9:14]]))
        (tmp_path / "c.csv").write_bytes(table(things[14:]))
        result, rows = replay(tmp_path)
        assert result.returncode == 0
        assert list(rows.items()) == list(demo.items())


def test_escaped_bodies_get_the_same_verdicts(tmp_path):
    """Offsets index the body as it came, and the reason quotes the same words."""
    bodies = [f"> 1 < 2 & so on\n\n{ATTACK}", "You are an idiot & a <total> moron.", f"> {ATTACK}"]
    found = []
    for spelt in (bodies, [html.escape(body, quote=False) for body in bodies]):
        (path := tmp_path / "a.jsonl").write_bytes(
            lines({"id": n, "body": body} for n, body in enumerate(spelt))
        )
        found.append(rows := list(replay(path)[1].values()))
        for body, row in zip(spelt, rows, strict=True):
            assert all(body[one["start"] : one["end"]] == one["text"] for one in row.pop("spans"))
    assert [row["action"] for row in found[0]] == ["report", "report", "none"]
    assert found[0] == found[1]


def test_a_convokit_post_is_not_judged_as_a_comment(tmp_path):
    """Though the corpus keeps it among them."""
    corpus = convokit([THINGS[0] | {"link_id": "t3_p", "parent_id": "t3_p"}])
    post = {"id": "p", "conversation_id": "p", "reply_to": None, "text": ATTACK, "speaker": "op"}
    corpus["corpus/utterances.jsonl"] += lines([post])
    (path := tmp_path / "corpus.zip").write_bytes(zipped(corpus))
    assert list(replay(path)[1]) == ["demo01"]


def test_filters_leave_the_scores_of_the_rest_as_they_were(demo, tmp_path):
    """Earlier comments still serve as parents. The end of the period is left out."""
    others = [
        {"id": "x", "body": ATTACK, "subreddit": "other", "created_utc": THINGS[3]["created_utc"]}
    ]
    (path := tmp_path / "a.jsonl").write_bytes(lines([*THINGS, *others]))
    period = ["--since", THINGS[3]["created_utc"], "--until", THINGS[5]["created_utc"]]
    rows = replay(path, "--subreddit", "r/Hominem_Demo", *period)[1]
    assert list(rows) == ["demo04", "demo05"]
    assert rows["demo04"]["risk"] == demo["demo04"]["risk"]
    assert len(replay(path, "--since", "2026-01-01", "--until", "2026-01-01T12:05Z")[1]) == 1


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--subreddit", "absent"], 0, "--subreddit absent leaves nothing"),
        (["--column", "words=body"], 2, "write KEY=COLUMN"),
        (["--column", "author=Nobody"], 2, "no record has such a column"),
        (["--format", "pdf"], 2, "choose one of csv, json"),
        (["--since", "2020-01-01"], 0, "comments that have no time: 1"),
        (["--since", "01/02/2024"], 2, "write 2024-12-31"),
        (["--until", "2024"], 2, "write 2024-12-31"),
        (["--since", "2024-01-01", "--until", "2024-01-01"], 2, "must be earlier"),
        (["--html", "a.jsonl"], 2, "is an archive to be read"),
        (["--csv", "link"], 2, "is an archive to be read"),
        (["--csv", "hominem.db"], 2, "the daemon's database"),
        (["--resume", "hominem.db"], 2, "the daemon's database"),
        (["--resume", "notes.txt"], 2, "is not a replay's state"),
        (["--html", "notes.txt"], 2, "exists and is not a page"),
        (["--csv", "notes.txt"], 2, "exists and is not a spreadsheet"),
        (["--html", "out", "--csv", "./out"], 2, "named twice"),
        (["--html", "nowhere/out.html"], 2, "a folder that exists"),
        (["--html", "."], 2, "name a file"),
        (["-", "--resume", "state"], 2, "--resume needs files"),
        (["nowhere.jsonl"], 2, "nowhere.jsonl: no such file or folder"),
    ],
)
def test_options_that_cannot_be_meant_get_the_cause(tmp_path, options, status, message):
    """Before any scoring, and with no file made or changed."""
    (tmp_path / "a.jsonl").write_bytes(lines([{"id": "a", "body": ATTACK, "subreddit": "cmv"}]))
    (tmp_path / "link").symlink_to("a.jsonl")
    (tmp_path / "notes.txt").write_text("Mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result, rows = replay("a.jsonl", *options)
    assert (result.returncode, rows) == (status, {})
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_page_and_a_spreadsheet_hold_what_was_flagged(demo, tmp_path):
    """Beside the usual output."""
    assert replay("--demo", "--html", "out.html", "--csv", "out.csv")[1] == demo
    flagged = {name for name, row in demo.items() if row["reason"]}
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["id"] for row in csv.DictReader(file)} == flagged
    assert all(name in (tmp_path / "out.html").read_text() for name in flagged)


def test_a_live_thread_is_replayed_from_its_link(reddit, tmp_path):
    """Nothing is reported."""
    link = reddit.submit("A title")
    attack = reddit.post(ATTACK, parent=reddit.post(CALM))
    write_config(tmp_path, reddit.account(), dry_run=False)
    result, rows = replay(link)
    assert (result.returncode, len(rows), rows[attack]["action"]) == (0, 2, "report")
    assert reddit.writes() == []


def test_other_commands_get_a_finished_store(tmp_path):
    """With the count of what could not be read."""
    (path := tmp_path / "a.jsonl").write_bytes(lines([*THINGS, {}]))
    spool = replayed([path], Config())
    assert (spool.coverage().comments, spool.comments.count_due(), spool.problems) == (16, 0, 1)


def test_id_and_body_are_enough(tmp_path):
    """Without times there is no day to budget."""
    (path := tmp_path / "a.jsonl").write_bytes(lines({"id": n, "body": ATTACK} for n in range(60)))
    assert [row["action"] for row in replay(path)[1].values()] == ["report"] * 60


def test_budgets_run_on_the_comments_own_times(tmp_path):
    """What is held back is shown, with no reason to file."""
    things = [{"id": str(n), "body": ATTACK, "created_utc": n // 2 * 100_000} for n in range(3)]
    (path := tmp_path / "a.jsonl").write_bytes(lines(things))
    (config := tmp_path / "c.toml").write_text("reports_per_day = 1")
    rows = replay(path, "--config", config)[1]
    assert [row["why"] for row in rows.values()] == [
        "over_threshold",
        "daily_budget",
        "over_threshold",
    ]
    assert (rows["1"]["action"], rows["1"]["reason"]) == ("none", None)
    assert "HELD BACK" in run("replay", path, "--config", config).stdout
    assert not (tmp_path / "hominem.db").exists()


@pytest.mark.parametrize(("hours", "why"), [(13, "daily_budget"), (25, "over_threshold")])
def test_a_line_gives_a_held_reports_final_fate(tmp_path, monkeypatch, hours, why):
    """It goes out once there is room, and the lines stay in time order."""
    texts = {0: ATTACK, 12: ATTACK, 12.5: CALM, hours: CALM}
    things = [{"id": n, "body": text, "created_utc": 1.7e9 + n * 3600} for n, text in texts.items()]
    (path := tmp_path / "a.jsonl").write_bytes(lines(things))
    (tmp_path / "hominem.toml").write_text("reports_per_day = 1")
    monkeypatch.setattr(judge, "BATCH", 1)
    rows = replay(path)[1]
    assert list(rows) == list(map(str, texts))
    assert (rows["12"]["why"], bool(rows["12"]["reason"])) == (why, why == "over_threshold")


def test_what_a_dump_saw_later_reaches_the_pages(tmp_path):
    """A removal upholds a report. Words that their author deleted count, but are not shown."""
    metas = {
        "kept": {"removal_type": "removed", "was_initially_deleted": True},
        "removed": {"removal_type": "removed", "was_deleted_later": True},
        "by_reddit": {"removal_type": "removed by reddit", "was_deleted_later": True},
        "regretted": {"removal_type": "deleted", "was_deleted_later": True},
    }
    things = [{"id": name, "body": ATTACK, "_meta": meta} for name, meta in metas.items()]
    things[-1] |= {"body": "Fuck you, you worthless piece of shit", "author": "since_gone"}
    (path := tmp_path / "a.jsonl").write_bytes(lines(things))
    rows = replay(path, "--html", "out.html", "--csv", "out.csv")[1]
    assert {row["action"] for row in rows.values()} == {"report"}
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        upheld = [row["id"] for row in csv.DictReader(file) if row["outcome"] == "upheld"]
    assert upheld == ["removed"]
    for name in ("out.html", "out.csv"):
        assert not re.search("worthless|piece of|since_gone", (tmp_path / name).read_text())


def test_an_output_replaces_only_a_whole_one_of_its_kind(tmp_path, monkeypatch):
    """A failure on the way leaves the earlier one as it was, and nothing beside it."""
    outputs = ["--html", "out.html", "--csv", "out.csv"]
    assert [run("replay", "--demo", *outputs).returncode for _ in range(2)] == [0, 0]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("replay", "--demo", "--html", "out.csv").returncode == 2

    def full_disk(*arguments, **_):
        arguments[-1].write_text("Half a page")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files, "write_html", full_disk)
    assert "cannot write out.html: No space" in run("replay", "--demo", *outputs).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert {"demo03", "demo08", "demo14"} <= set(replay("out.csv")[1])


def test_bad_lines_are_named_and_the_rest_is_replayed(tmp_path):
    """The exit status says so. A cut file is named however many lines were bad before it."""
    good = lines([{"id": "a", "body": CALM}])
    (path := tmp_path / "a.jsonl").write_bytes(b'{"id": "b"}\n' * 150 + good)
    (cut := tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(good)[:-5])
    result, rows = replay(path, cut)
    assert (result.returncode, list(rows)) == (1, ["a"])
    assert "a.jsonl:100: no `body`" in result.stderr
    assert "a.jsonl:101:" not in result.stderr
    assert "cut.jsonl.gz: cut or corrupt after line 1" in result.stderr
    assert "151  lines or files could not be read" in result.stderr


def test_a_resumed_replay_says_what_a_whole_one_would(tmp_path, monkeypatch):
    """It scores only the rest. Its state is private, is for that run alone, and then goes."""
    (path := tmp_path / "a.jsonl").write_bytes(lines([*THINGS, {"id": "bad"}]))
    whole = run("replay", path, "--json")
    next_batch, decided = judge.Judge.next_batch, []

    def interrupted(*arguments):
        decided.append(next_batch(*arguments))
        if len(decided) in (1, 4):
            raise KeyboardInterrupt
        return decided[-1]

    monkeypatch.setattr(judge, "BATCH", 4)
    monkeypatch.setattr(judge.Judge, "next_batch", interrupted)
    command = ["replay", path, "--json", "--resume", state := tmp_path / "state"]
    assert [run(*command).returncode for _ in range(2)] == [130, 130]
    assert state.stat().st_mode & 0o777 == 0o600
    (config := tmp_path / "other.toml").write_text("reports_per_day = 1")
    for change in (["--config", config], ["--since", "2020-01-01"], ["--demo"]):
        assert "delete it to start again" in run(*command, *change).stderr
    (stale := tmp_path / "stale").write_bytes(state.read_bytes())
    assert run(*command) == whole
    assert sum(map(len, decided[4:])) == 8
    assert not list(tmp_path.glob("state*"))
    path.write_bytes(path.read_bytes().replace(b"parking", b"barking"))
    assert "delete it to start again" in run(*command[:-1], stale).stderr


@pytest.mark.parametrize("ending", ["head", "ctrl-c"])
def test_being_cut_short_is_quiet_and_leaves_nothing(tmp_path, ending):
    """Here the archive is a dump on standard input."""
    with subprocess.Popen(
        [COMMAND, "replay", "-", "--json"],
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        env=ENVIRONMENT | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(dump(lines({"id": n, "body": CALM} for n in range(3000))))
        process.stdin.close()
        assert json.loads(process.stdout.readline())["id"] == "0"
        if ending == "head":
            process.stdout.close()
            assert process.stderr.read() == b""
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
            assert process.stderr.read().startswith(b"hominem: interrupted")
            assert process.wait() == 130
    assert list(tmp_path.iterdir()) == []


def test_comment_text_stays_text_on_a_terminal(tmp_path):
    """Escapes and reordering marks go, and markup is shown as typed."""
    nasty = "\x1b]0;x\x07\x9b\u202e [bold]loud[/bold] :smile:"
    thing = {"id": "a\x1b[2J", "author": nasty, "link_id": nasty, "body": f"{ATTACK} {nasty}"}
    (path := tmp_path / "a.jsonl").write_bytes(lines([thing]))
    for flags in ([], ["--json"]):
        assert not set(shown := run("replay", path, *flags).stdout) & set("\x1b\x07\x9b\u202e")
        assert flags or "[bold]loud[/bold] :smile:" in shown


def test_check_shows_the_score_and_the_highlight(scorer):
    """From an argument or from standard input, as `replay` would."""
    [scores] = scorer.score([[ATTACK]])
    shown = run("check", ATTACK).stdout
    assert f"attack {scores.attack:.3f}" in shown
    assert INSULT in shown.partition("«")[2].partition("»")[0]
    assert (
        json.loads(hominem("check", "-", "--json", input=ATTACK).stdout)["attack"] == scores.attack
    )
    assert "NO REPORT" in run("check", CALM).stdout
