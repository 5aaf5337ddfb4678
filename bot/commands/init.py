"""`hominem init` asks a few questions, and writes a config that only its owner can read."""

import json
import os
import re
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl

import typer
from msgspec.structs import replace

from bot.config import DEFAULT_FILE, Account, Config, load_config, subreddit_name
from bot.daemon.notifying.channels import Channel
from bot.output import terminal
from bot.reddit.client import Outage, Reddit
from models.errors import InputError

T = TypeVar("T")

_REDIRECT = "http://localhost:8080"
_APP = f"""
The bot needs a Reddit app of type "script", as listed at https://www.reddit.com/prefs/apps, with
{_REDIRECT} as its redirect uri. If you cannot get one, use `hominem automod` instead.
"""
_LOGINS = """
To read the mod log, and later to file reports, the bot needs a moderator's account. It can log in:
  browser   through your browser, which also works with two-factor login
  password  with the account's name and password
  none      not at all, which is enough for a dry-run
"""


def write_config(path: Path | None) -> Path:
    """Ask for the settings, write them to a new file, and give its path."""
    path = path or DEFAULT_FILE
    _check_free(path)
    subreddits = _ask("Subreddits to follow, with commas between", _subreddits)
    known = ", ".join(map(str, Config().rules(subreddits[0]).attack_rules or ()))
    rules = _ask("Numbers of your rules against personal attacks", _numbers, default=known)
    print(_APP)
    app = {
        "client_id": _ask("The app's id, which stands under its name", str),
        "client_secret": _ask("The app's secret (hidden)", str, hidden=True),
    }
    print(_LOGINS)
    login = _ask("Log in by", partial(_login, app), default="browser")
    print("\nThe bot can tell your team's chat how it is doing. Give an Apprise URL, or nothing.")
    notify = _ask("Such as a Discord webhook (hidden)", _addresses, default="", hidden=True)
    lines = [
        "# config.example.toml shows every key. New ones go above [reddit].",
        *_toml(
            {"subreddits": subreddits, "dry_run": True, "attack_rules": rules, "notify": notify}
        ),
        "\n[reddit]",
        *_toml(app | login),
    ]
    try:
        with open(path, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            print(*lines, sep="\n", file=file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    print(f"\nWrote {path}. If all is well below, `hominem run` starts a dry-run.\n")
    return path


def show_token(path: Path | None) -> None:
    """Get a refresh token for the app of an existing config, and say where it goes."""
    token = _token_by_browser(load_config(path).reddit)
    print("\nSet this under [reddit] in the config, in place of `username` and `password`:\n")
    print(*_toml({"refresh_token": token}))


def _check_free(path: Path) -> None:
    """Refuse a wrong place before any question is asked."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already: edit it, or name a new file with --config")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write in {path.parent}: create it, or choose another --config")


def _ask(
    question: str, read: Callable[[str], T], default: str | None = None, *, hidden: bool = False
) -> T:
    """Ask until the answer can be used, so that a slip loses none of the earlier answers."""
    while True:
        answer = typer.prompt(
            question, default, hide_input=hidden and os.isatty(0), show_default=bool(default)
        )
        try:
            return read(answer.strip())
        except (InputError, Outage) as error:
            terminal.error(str(error))


def _subreddits(answer: str) -> list[str]:
    return list(dict.fromkeys(map(subreddit_name, answer.replace(",", " ").split() or [""])))


def _numbers(answer: str) -> list[int]:
    numbers = list(map(int, re.findall(r"\d{1,3}", answer)))
    if answer and not (numbers and all(0 < number < 100 for number in numbers)):
        raise InputError("give numbers from 1 to 99, such as 2, 3")
    return numbers


def _addresses(answer: str) -> list[str]:
    return [answer] if answer and Channel(answer, "that") else []


def _login(app: dict[str, str], way: str) -> dict[str, str]:
    match way.lower():
        case "browser":
            return {
                "refresh_token": _token_by_browser(Account(app["client_id"], app["client_secret"]))
            }
        case "password":
            name = _ask("The account's name", lambda name: name.rpartition("/")[2])
            return {"username": name, "password": _ask("Its password (hidden)", str, hidden=True)}
        case "none":
            return {}
    raise InputError("answer browser, password or none")


def _token_by_browser(account: Account) -> str:
    """Have the person paste where Reddit sent them, which works for a server they reach by SSH."""
    redirect = account.redirect_uri or _REDIRECT
    reddit = Reddit(replace(account, redirect_uri=redirect))
    state = secrets.token_urlsafe(12)
    print(
        "\nIn a browser that is logged in as the bot's account, open this and press Allow:\n\n"
        f"{reddit.consent_page(state)}\n\n"
        f"The browser then goes to {redirect}, where it is right that no page loads."
    )
    code = _ask("Paste the whole address of that page", partial(_code, state))
    try:
        return reddit.refresh_token(code)
    except Outage as outage:
        raise InputError(f"{outage}: try again") from outage


def _code(state: str, address: str) -> str:
    query = dict(parse_qsl(address.partition("?")[2].partition("#")[0]))
    if query.get("state") != state or "code" not in query:
        raise InputError("that address has no code for this login: open the link, and press Allow")
    return query["code"]


def _toml(table: dict[str, object] | dict[str, str]) -> list[str]:
    """Write the values that are set. TOML reads strings, numbers and lists as JSON writes them."""
    return [f"{key} = {json.dumps(one, ensure_ascii=False)}" for key, one in table.items() if one]
