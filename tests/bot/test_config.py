"""The config file, as people write and save it."""

import re
from pathlib import Path

import pytest

from bot.config import Config, load_config
from models.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def load(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "my.toml").write_bytes(text.encode(encoding))
    return load_config(path)


def test_the_example_shows_every_key_at_its_default():
    """The example config can serve as the reference for every key."""
    example, default = load_config(EXAMPLE), Config()
    for key in Config.__struct_fields__:
        assert re.search(rf"(?m)^(# )?\[?{key}\b", EXAMPLE.read_text()), key
        if key not in ("subreddits", "database"):
            assert getattr(example, key) == getattr(default, key)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("dryrun = false", "unknown key `dryrun`"),
        ('dry_run = "false"', "`dry_run`"),
        ('subreddits = "changemyview"', "`subreddits`"),
        ('subreddits = ["a b"]', "'a b' is not a subreddit"),
        ("attack_threshold = 90", "`attack_threshold`"),
        ("reports_per_day = -1", "`reports_per_day`"),
        ("[reddit]\nclient = 1", "unknown key `client`"),
        ("[reddit]\npassword = 1234", "`reddit.password`"),
        ("[reddit]\n\npassword = 1234abc", "line 3"),
        ("[reddit]\ndry_run = false", "unknown key `dry_run`"),
        ("[reddit]\npassword = “1234”", "curly quotes"),
        ("dry_run =\u00a0false", "no-break spaces"),
        ('[overrides.ab]\nreports_per_day = 5\nsubreddits = ["ab"]', "move that table to the end"),
        ('poll_seconds = "5"', "without quotes"),
        ('always_report = ["kys", " "]', "one line of words - at `always_report[1]`"),
        ('ignore_submissions = ["https://reddit.com/r/ab/s/xyz"]', "share link"),
        ("kind_rules = { liar = 3 }", "unknown kind `liar`"),
        ('report_wording = "{quote} is rude"', "unknown {placeholder}"),
        (f'report_wording = "{"very " * 12}rude"', "too little room"),
        ('notify_off = ["digest"]', "`notify_off[0]`"),
        ("[overrides.typo]\ndry_run = true", "[overrides.typo]"),
        ('subreddits = ["ab"]\n[overrides.ab]\nmodel = "x"', "unknown key `model`"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, named):
    """The message names the file and the mistake, and never a secret's value."""
    with pytest.raises(InputError) as error:
        load(tmp_path, text)
    [line] = str(error.value).splitlines()
    assert named in line
    assert "my.toml" in line
    assert "1234" not in line.partition("my.toml")[2]


def test_as_windows_saves_it(tmp_path):
    """A byte-order mark and CRLF change nothing, and UTF-16 is named as the cause."""
    text = 'subreddits = ["/r/ChangeMyView"]\r\ndry_run = false\r\n'
    assert not load(tmp_path, text, "utf-8-sig").rules("changemyview").dry_run
    with pytest.raises(InputError, match="UTF-8"):
        load(tmp_path, text, "utf-16")


def test_the_database_lies_beside_the_config_or_in_the_state_folder(tmp_path, monkeypatch):
    """The database's place does not depend on where the command is run."""
    assert load(tmp_path, "").database == str(tmp_path / "hominem.db")
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/hominem")
    assert load(tmp_path, "").database == "/var/lib/hominem/hominem.db"
