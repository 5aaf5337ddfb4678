"""The config file. config.example.toml explains every key."""

import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from models.errors import InputError
from models.serving.folder import Card, Threshold

DEFAULT_FILE = Path("hominem.toml")
_SLOWEST_POLL = 300  # seconds; the watchdog must hear of a poll well within its 15 minutes
_Count = Annotated[int, Meta(ge=0)]
_ATTACK_RULES = {"changemyview": (2, 3)}
_PASTED = re.compile("[\u00a0\u2018\u2019\u201c\u201d]")
_SUBREDDIT = re.compile(r"(?:/?r/)?([a-z0-9_]{2,21})/?")


class Rules(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The settings that each subreddit may have its own of."""

    dry_run: bool = True
    attack_threshold: Threshold | None = None  # None: the model's own
    warning_threshold: Threshold | None = None
    early_warnings: bool = True
    reports_per_day: _Count = 50
    reports_per_submission: _Count = 10
    warnings_per_day: _Count = 3
    ignore_users: frozenset[str] = frozenset()
    bots: frozenset[str] = frozenset()  # besides those that are known
    attack_rules: tuple[Annotated[int, Meta(ge=1, le=99)], ...] | None = None  # None: as known

    def attack_threshold_for(self, card: Card) -> float:
        return self.attack_threshold or card.attack_threshold


class Account(Struct, frozen=True, forbid_unknown_fields=True):
    """PRAW's own keys. For any left out, PRAW reads its environment variables and praw.ini."""

    client_id: str = ""
    client_secret: str = ""
    username: str = ""
    password: str = ""
    refresh_token: str = ""
    redirect_uri: str = ""
    user_agent: str = ""
    oauth_url: str = ""
    reddit_url: str = ""
    short_url: str = ""
    timeout: Annotated[int, Meta(ge=1, le=120)] = 16
    ratelimit_seconds: _Count = 5
    check_for_updates: bool = False
    check_for_async: bool = False

    def __repr__(self) -> str:
        return "Account(...)"


class Config(Rules, frozen=True):
    subreddits: tuple[str, ...] = ()
    database: str = "hominem.db"
    model: str | tuple[str, ...] = ()
    poll_seconds: Annotated[float, Meta(gt=0, le=_SLOWEST_POLL)] = 5.0
    reddit: Account = Account()
    overrides: dict[str, dict[str, Any]] = {}

    @property
    def model_folders(self) -> list[Path]:
        """List the folders that `model` names. The shipped models do what these do not."""
        named = [self.model] if isinstance(self.model, str) else self.model
        return [Path(folder) for folder in named if folder]

    def poll_interval(self, subreddits: int) -> float:
        """Give the seconds between polls of one subreddit. More than four share the polls."""
        return min(self.poll_seconds * max(1, subreddits / 4), _SLOWEST_POLL)

    def to_follow(self, typed: list[str] | None) -> tuple[str, ...]:
        """List the subreddits given on the command line, or else those of the config."""
        if not (subreddits := _names(typed or self.subreddits)):
            raise InputError("no subreddit to follow: pass --subreddit, or set `subreddits`")
        return subreddits

    def rules(self, subreddit: str | None) -> Rules:
        """Give a subreddit's settings. One that `subreddits` does not name is a dry-run."""
        settings = {key: getattr(self, key) for key in Rules.__struct_fields__}
        rules = msgspec.convert(settings | self.overrides.get(subreddit or "", {}), Rules)
        known = _ATTACK_RULES.get(subreddit or "", ())
        return msgspec.structs.replace(
            rules,
            attack_rules=known if rules.attack_rules is None else rules.attack_rules,
            dry_run=rules.dry_run or subreddit not in self.subreddits,
            ignore_users=_accounts(rules.ignore_users),
            bots=_accounts(rules.bots),
        )


def subreddit_name(typed: str) -> str:
    match = _SUBREDDIT.fullmatch(typed.strip().lower())
    if not match:
        raise InputError(f"{typed!r} is not a subreddit's name")
    return match[1]


def _accounts(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(name.strip().lower().strip("/").removeprefix("u/") for name in typed)


def _names(typed: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(subreddit_name, typed)))


def load_config(path: Path | None, models: Sequence[Path] | None = None) -> Config:
    config = _read(path)
    return msgspec.structs.replace(config, model=tuple(map(str, models))) if models else config


def _read(path: Path | None) -> Config:
    """Read the named file, or else the current folder's hominem.toml if there is one."""
    if path is None and not DEFAULT_FILE.exists():
        return _tidy(Config(), Path())
    path = path or DEFAULT_FILE
    try:
        table = _parse(path.read_text(encoding="utf-8-sig"))
        return _tidy(msgspec.convert(table, Config), path.parent)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{path}: {_in_toml_terms(error)}") from error


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        pasted = ": the file has curly quotes or no-break spaces, so retype that line"
        raise InputError(f"{error}{pasted * bool(_PASTED.search(text))}") from error


def _tidy(config: Config, folder: Path) -> Config:
    """Tidy the names, check the overrides and make the paths absolute."""
    subreddits = _names(config.subreddits)
    overrides = {subreddit_name(name): table for name, table in config.overrides.items()}
    for name, table in overrides.items():
        if name not in subreddits:
            raise InputError(
                f"[overrides.{name}] is for a subreddit that `subreddits` does not name"
            )
        try:
            msgspec.convert(table, Rules)
        except msgspec.ValidationError as error:
            raise InputError(f"[overrides.{name}]: {error}") from error
    # Under systemd the config lies in a read-only folder, and the state has a folder of its own.
    state = Path(os.environ.get("STATE_DIRECTORY", folder))

    def placed(path: str) -> str:
        return str((state / Path(path).expanduser()).absolute())

    return msgspec.structs.replace(
        config,
        subreddits=subreddits,
        overrides=overrides,
        database=placed(config.database),
        model=tuple(placed(str(folder)) for folder in config.model_folders),
    )


def _in_toml_terms(error: Exception) -> str:
    return str(error).replace("Object contains unknown field", "unknown key").replace("`$.", "`")
