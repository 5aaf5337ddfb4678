"""`hominem doctor` checks each thing that the daemon needs, and says how to fix what fails."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from rich.text import Text

from bot.config import Config, load_config
from bot.daemon.notifying.channels import Channel, distinct, open_channels
from bot.daemon.rights import rights_in
from bot.feedback import thresholds
from bot.output import terminal
from bot.reddit.client import Outage, Reddit
from bot.store import Store
from bot.store.faults import read_only
from models.errors import InputError
from models.loading import load_rater, load_scorer


def examine(path: Path | None, typed: list[str] | None, *, send_test: bool = False) -> bool:
    """Check each thing in turn, and say whether all is well. Nothing is created or filed."""
    try:
        config = load_config(path)
        subreddits = config.to_follow(typed)
    except InputError as error:
        return _say("config", False, f"{error}. Compare it with config.example.toml.")
    passed = [
        _say("config", True, ", ".join(f"r/{name}" for name in subreddits)),
        _check("models", partial(_models, config), "Correct or remove `model`, or reinstall."),
        _check("database", partial(_database, Path(config.database))),
    ]
    if all(passed):
        passed += [_say("threshold", False, one) for one in _outdated(config, subreddits)]
    passed += _channels(config, subreddits, send_test)
    try:
        reddit = Reddit(config.reddit)
    except InputError as error:
        return _say("login", False, str(error))
    if not _check("login", reddit.log_in):
        return False
    for name in subreddits:
        passed.append(
            _check(f"r/{name}", partial(_readable, reddit, name), "Check its name in `subreddits`.")
            and _check(
                "moderator", partial(_moderator, reddit, name, not config.rules(name).dry_run)
            )
        )
    return all(passed)


def _models(config: Config) -> str:
    scorer = load_scorer(config.model_folders)
    scorer.score([["One.", "Two.", "Three."]])
    load_rater(config.model_folders).rate(["A title"])
    return f"{scorer.card.id}, threshold {scorer.card.attack_threshold:.3f}"


def _database(path: Path) -> str:
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise InputError(
            f"cannot write in {path.parent}: create it for this user, or set `database`"
        )
    if not path.exists():
        return f"{path} will be created"
    if path.stat().st_mode & 0o077:
        raise InputError(f"other users can read {path}: run chmod 600 on it")
    if not path.stat().st_mode & 0o200:  # Root could write to it, but the service could not.
        raise read_only(path)
    Store.open(path).examine(path)
    return str(path)


def _outdated(config: Config, subreddits: Sequence[str]) -> list[str]:
    path = Path(config.database)
    if not path.exists() or not any(thresholds.configured(config.rules(s)) for s in subreddits):
        return []
    store, weights = Store.open(path), load_scorer(config.model_folders).card.id
    return [
        f"r/{name}: {problem}"
        for name in subreddits
        for problem in thresholds.outdated(store, name, config.rules(name), weights)
    ]


def _channels(config: Config, subreddits: Sequence[str], send_test: bool) -> list[bool]:
    try:
        channels = distinct(open_channels(config, subreddits))
    except InputError as error:
        return [_say("notify", False, f"{error}. See docs/operators/notifications.md.")]
    if send_test and not channels:
        return [_say("notify", False, "there is no address to send a test to: set `notify`")]
    return [_check("notify", partial(_channel, one, send_test)) for one in channels]


def _channel(channel: Channel, send_test: bool) -> str:
    if not send_test:
        return f"{channel.name}; --send-test tries it"
    if not channel.send("This is a test from hominem doctor. The bot's messages will come here."):
        raise InputError(f"{channel.name}, did not take the test: check the address")
    return f"{channel.name}, took the test"


def _readable(reddit: Reddit, subreddit: str) -> str:
    return f"read {len(reddit.newest(subreddit))} comments"


def _moderator(reddit: Reddit, subreddit: str, live: bool) -> str:
    rights = rights_in(reddit, subreddit, live=live)
    mode = "live" if live else "dry-run"
    if not rights.moderator:
        return f"{mode}; to go live, make the account a moderator of r/{subreddit}"
    if not rights.edited_queue:
        return f"{mode}; give the account Manage Posts & Comments to catch late edits sooner"
    if not rights.mod_log:
        return f"{mode}; give `refresh_token` the scope `modlog` to learn how reports fared"
    return f"{mode}, with the edited queue and the mod log"


def _check(name: str, test: Callable[[], str], fix: str = "") -> bool:
    try:
        return _say(name, True, test())
    except InputError as error:
        return _say(name, False, f"{error}. {fix}")
    except sqlite3.OperationalError as error:
        return _say(name, False, f"{error}. Check that the disk has room, then try again.")
    except Outage as outage:
        return _say(name, False, f"{outage}. Check this server's network, then try again.")


def _say(name: str, passed: bool, detail: str) -> bool:
    mark = ("ok  ", "green") if passed else ("FAIL", "bold red")
    terminal.out.print(
        Text.assemble(mark, f"  {name}: {terminal.plain(detail).strip()}"), soft_wrap=True
    )
    return passed
