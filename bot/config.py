"""Read and check the config file. config.example.toml explains every key."""

import html
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

import msgspec
from msgspec import Meta, Struct

from models.errors import InputError
from models.serving.folder import Card, Threshold
from models.typology import ATTACK_TYPES

DEFAULT_FILE = Path("hominem.toml")
_SLOWEST_POLL = 300  # seconds; the watchdog must hear of a poll well within its 15 minutes
_Count = Annotated[int, Meta(ge=0)]
_ATTACK_RULES = {"changemyview": (2, 3)}
_KIND_RULES = {"changemyview": {"lying": 3, "trolling": 3, "bot_or_shill": 3, "default": 2}}
ALWAYS_REPORT = "always_report"  # the key, the `why` and the kind of a report on listed words
KINDS = {**ATTACK_TYPES, ALWAYS_REPORT: "listed words"}
"""Each kind of report, with the words that a reason uses for it."""
LONGEST_REMARK = 55  # characters, which leaves a reason room for its quote and a repeat's count
Topic = Literal["failures", "held_back", "edits", "dry_run", "summary"]
_Phrase = Annotated[str, Meta(max_length=60, pattern=r"[^\W_]|[\u2600-\U0001faff]")]
_Line = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f]+\Z")]
_SUBMISSION = re.compile(r".*(?:/comments/|redd\.it/)(\w+).*|(?:t3_)?([\w-]+)")
_EMOJI_CODE = re.compile(r":[\w-]+:")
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
    always_report: tuple[_Phrase, ...] = ()
    ignore_submissions: frozenset[str] = frozenset()
    ignore_flairs: frozenset[str] = frozenset()
    kind_rules: dict[str, Annotated[int, Meta(ge=1, le=99)] | _Line] | None = None  # None: as known
    report_wording: _Line = "possible personal attack"
    # It accuses no one: the comment it lands on may be by the person about to be attacked.
    warning_wording: _Line = "exchange heating up, no one accused"
    notify: tuple[str, ...] = ()  # Apprise URLs, which are secrets
    notify_off: frozenset[Topic] = frozenset()

    def attack_threshold_for(self, card: Card) -> float:
        return self.attack_threshold or card.attack_threshold

    def warning_threshold_for(self, card: Card) -> float:
        return self.warning_threshold or card.warning_threshold

    @property
    def ignores_any(self) -> bool:
        return bool(self.ignore_users or self.ignore_submissions or self.ignore_flairs)

    def rule_for(self, kind: str) -> str | None:
        """Name the subreddit's rule that one of `KINDS` breaks, if the config says."""
        rules = self.kind_rules or {}
        rule = rules.get(kind, rules.get("default"))
        return f"Rule {rule}" if isinstance(rule, int) else rule

    def remark(self, kind: str) -> str:
        """Word what a report of one of `KINDS` says after its quote, with its rule."""
        wording, rule = self.report_wording, self.rule_for(kind)
        if rule and "{rule}" not in wording:
            wording += ", {rule}"
        wording = wording.replace("{kind}", KINDS[kind] or "personal attack")
        return wording.replace("{rule}", rule or "the rules")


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

    @property
    def only_subreddit(self) -> str | None:
        """Name the subreddit whose settings apply to a typed text, if there is just one."""
        return self.subreddits[0] if len(self.subreddits) == 1 else None

    def rules(self, subreddit: str | None) -> Rules:
        """Give a subreddit's settings. One that `subreddits` does not name is a dry-run."""
        settings = {key: getattr(self, key) for key in Rules.__struct_fields__}
        rules = msgspec.convert(settings | self.overrides.get(subreddit or "", {}), Rules)
        known = _ATTACK_RULES.get(subreddit or "", ())
        kinds = _KIND_RULES.get(subreddit or "")
        return msgspec.structs.replace(
            rules,
            kind_rules=kinds if rules.kind_rules is None else rules.kind_rules,
            always_report=tuple(phrase.strip() for phrase in rules.always_report),
            ignore_submissions=frozenset(map(_submission, rules.ignore_submissions)),
            ignore_flairs=frozenset(map(flair_name, rules.ignore_flairs)),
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


def flair_name(shown: str) -> str:
    """Spell a flair without its case, its spacing and the codes of any emoji beside its words."""
    text = normalize("NFKC", html.unescape(shown)).casefold()
    return " ".join(_EMOJI_CODE.sub(" ", text).split()) or text.strip()


def _submission(typed: str) -> str:
    match = _SUBMISSION.fullmatch(typed.strip().lower())
    if not match:
        raise InputError(
            f"`ignore_submissions`: {typed!r} is neither an id nor a link with /comments/ID."
            " If it is a share link, open it and copy where it leads"
        )
    return match[1] or match[2]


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
        if misplaced := table.keys() & {"subreddits", "database", "poll_seconds"}:
            raise InputError(
                f"`{min(misplaced)}` stands below [overrides.{name}], and so counts as part of it:"
                " move that table to the end of the file"
            )
        if name not in subreddits:
            raise InputError(
                f"[overrides.{name}] is for a subreddit that `subreddits` does not name"
            )
    config = msgspec.structs.replace(config, subreddits=subreddits, overrides=overrides)
    _check_wording(config.rules(None))
    for name in subreddits:
        try:
            _check_wording(config.rules(name))
        except (msgspec.ValidationError, InputError) as error:
            place = f"[overrides.{name}]" if name in overrides else f"r/{name}"
            raise InputError(f"{place}: {error}") from error
    # Under systemd the config lies in a read-only folder, and the state has a folder of its own.
    state = Path(os.environ.get("STATE_DIRECTORY", folder))

    def placed(path: str) -> str:
        return str((state / Path(path).expanduser()).absolute())

    return msgspec.structs.replace(
        config,
        database=placed(config.database),
        model=tuple(placed(str(folder)) for folder in config.model_folders),
    )


def _check_wording(rules: Rules) -> None:
    """Refuse a kind or a placeholder that is unknown, and a wording that crowds out the quote."""
    if unknown := (rules.kind_rules or {}).keys() - {*KINDS, "default"}:
        raise InputError(
            f"`kind_rules` has the unknown kind `{min(unknown)}`: use default, {', '.join(KINDS)}"
        )
    remarks = [("report_wording", rules.remark(kind)) for kind in KINDS]
    for key, remark in [*remarks, ("warning_wording", rules.warning_wording)]:
        if "{" in remark:
            raise InputError(
                f"`{key}` has an unknown {{placeholder}}: only `report_wording` takes any, namely"
                " {rule} and {kind}. The quoted words always come first"
            )
        if len(remark.encode("utf-16-le")) > 2 * LONGEST_REMARK:
            raise InputError(
                f"`{key}` gives {remark!r}, which leaves too little room for the quoted words:"
                f" keep it to {LONGEST_REMARK} characters"
            )


def _in_toml_terms(error: Exception) -> str:
    text = str(error).replace("Object contains unknown field", "unknown key").replace("`$.", "`")
    text = re.sub(r"`str` matching regex .* - at", "one line of words - at", text)
    quoted = re.search(r"Expected `(?:float|int|bool)[^`]*`, got `str`", text)
    return text + ": write it without quotes" * bool(quoted)
