"""`hominem init`, answered as a person would, slips included."""

import tomllib

import praw
import pytest
from typer.testing import CliRunner

from bot.cli import app
from models.errors import InputError
from tests.standin import APP, CONSENT, LOGIN, REFRESH_TOKEN

LANDED = f"localhost:8080/?state=known&code={CONSENT}#_"


@pytest.fixture
def init(reddit, tmp_path, monkeypatch):
    """Run it with a praw.ini that leads to the stand-in, and give the result and the config."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(praw.config.Config, "CONFIG", None)
    monkeypatch.setattr("secrets.token_urlsafe", lambda _: "known")
    monkeypatch.setenv("XDG_CONFIG_HOME", reddit.settings_folder(tmp_path))
    assert praw.config.Config("DEFAULT").reddit_url == reddit.url

    def answered(*answers, options=()):
        typed = "\n".join([*answers, ""])
        result = CliRunner().invoke(app, ["init", *options], input=typed, catch_exceptions=False)
        return result, tomllib.loads((tmp_path / "hominem.toml").read_text())

    return answered


def test_a_slip_is_asked_again_and_the_config_is_private(init, tmp_path, chat):
    """The browser gives a refresh token, and `doctor` then passes."""
    result, config = init(
        *("a!", "r/ChangeMyView"),
        *("two", "Rules 2 and 5"),
        *APP.values(),
        *("maybe", "", "localhost:8080/?state=known&error=access_denied", LANDED + "x"),
        *("nothing://here", chat.url),
    )
    assert (result.exit_code, "ok    moderator" in result.stdout) == (0, True)
    assert "duration=permanent" in result.stdout
    assert config == {
        "subreddits": ["changemyview"],
        "dry_run": True,
        "attack_rules": [2, 5],
        "notify": [chat.url],
        "reddit": APP | {"refresh_token": REFRESH_TOKEN},
    }
    assert (tmp_path / "hominem.toml").stat().st_mode & 0o777 == 0o600
    assert chat.tries == 0


def test_a_wrong_password_is_kept_for_mending_and_no_config_is_overwritten(init):
    """Any character survives in the file, and `--token` then serves a two-factor account."""
    password = 'a"b\\c é😀'
    result, config = init(
        "changemyview", "", *APP.values(), "password", LOGIN["username"], password, ""
    )
    assert (result.exit_code, "FAIL  login" in result.stdout) == (1, True)
    assert config["reddit"]["password"] == password
    with pytest.raises(InputError, match="exists already"):
        init()
    result, after = init(LANDED, options=["--token"])
    assert (f'refresh_token = "{REFRESH_TOKEN}"' in result.stdout, after) == (True, config)
