"""What all commands that read an archive, or write a file, have in common."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from bot.output.destinations import replacing
from tests.archives import run, table
from tests.texts import ATTACK, CALM

READERS = {
    "replay": ["replay"],
    "stats": ["stats"],
    "calibrate": ["calibrate", "--per-day", "1"],
    "learn": ["learn", "--out", "model"],
    "train": ["train", "--out", "model", "--data"],
    "evaluate": ["evaluate", "--data"],
    "compare": ["compare", "--out", "models", "--data"],
}


@pytest.fixture(autouse=True)
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"Worte": ATTACK, "Urteil": 1}, {"Worte": CALM, "Urteil": 0}]
    (tmp_path / "sheet").write_bytes(table(rows, "\t"))


@pytest.mark.parametrize("command", READERS)
def test_every_command_takes_the_users_word_and_says_what_it_found(command):
    """Without it, the refusal suggests the option."""
    refused = run(*READERS[command], "sheet")
    assert refused.returncode != 0
    assert "--column body=1" in refused.stderr
    named = ["--column", "body=Worte", "--column", "label=2", "--format"]
    read = run(*READERS[command], "sheet", *named, "tsv")
    assert "Of 2 comments, 0 had a parent" in read.stdout + read.stderr
    assert "not JSON" in run(*READERS[command], "sheet", *named, "jsonl").stderr


def test_statistics_in_json_say_what_was_found():
    """They give it in numbers and in words."""
    found = json.loads(run("stats", "sheet", "--column", "body=Worte", "--json").stdout)
    assert found["had"] == {"comments": 2, "parent": 0, "author": 0, "time": 0, "subreddit": 0}
    assert found["notes"][-1].startswith("Columns not used: Urteil.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["learn", "sheet", "--column=body=1", "--column=label=2", "--out", "."], "exists"),
        (["train", "--data", "sheet", "--out", "attack-cnn"], "holds other files"),
        (["compare", "--data", "sheet", "--out", "."], "holds other files"),
        (["evaluate", "--data", "sheet", "--plot", "attack-cnn/photo.png"], "is not a plot"),
        (["evaluate", "--data", "sheet", "--plot", "sheet"], "is not a plot"),
    ],
)  # fmt: skip
def test_no_command_writes_over_what_it_did_not_make(tmp_path, arguments, cause):
    """It refuses before any work."""
    (tmp_path / "attack-cnn").mkdir()
    (tmp_path / "attack-cnn" / "photo.png").write_bytes(b"\x89PNG, a picture of my own")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    result = run(*arguments)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("name", ["plot", "plot.svg", "plot.PDF"])
def test_a_plot_replaces_an_earlier_plot(tmp_path, name):
    """It is written under just the name that was given."""
    from bot.commands.evaluate import PLOT
    from models.evaluation.plot import plot

    versions = set()
    for budget in (1, 5):
        trial = SimpleNamespace(all_positives=np.array([0.9]), harmless=np.array([0.1, 0.2]))
        with replacing(tmp_path / name, PLOT) as draft:
            plot({"attack": {"ours": trial}}, budget, draft)
        versions.add((tmp_path / name).read_bytes())
    assert len(versions) == 2
    assert {path.name for path in tmp_path.iterdir()} == {name, "sheet"}
