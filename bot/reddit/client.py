"""Talk to Reddit, as no other module does, and hand out plain data or a plain failure."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import msgspec
import praw
import prawcore
import structlog
from praw.endpoints import API_PATH
from praw.exceptions import MissingRequiredAttributeException, RedditAPIException

from bot.comment import Comment, Fields, Post
from bot.config import Account
from bot.moderation import LogEntry
from bot.reddit.clock import Clock
from bot.reddit.sighting import Sighting, sighting
from models.errors import InputError
from models.text.surrogates import mended

PAGE = 100
_MOST_PAGES = 15  # Reddit's listings end after about 10
_MOST_LOG_PAGES = 100
_SPARE_ANCHORS = 3
_TOKEN_PATH = prawcore.const.ACCESS_TOKEN_PATH
_CHALLENGE = "www-authenticate"
_SCOPES = ["identity", "read", "report", "modlog"]
_API_CLOSING = (
    ". Or Reddit has cut this app off, as it is reported to be closing its public API:"
    " `hominem automod` needs no access (see docs/operators/access.md)"
)
Enough = Callable[[list[Comment]], bool]
log = structlog.get_logger()


class Outage(Exception):
    """Reddit is unreachable, failing or asking for a pause. Trying later is right."""

    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause  # set when rate-limited: the request was not carried out


class Refusal(InputError):
    """Reddit says no, and will until someone changes the config or the account."""


class Rejected(Exception):
    """Reddit will not take this one report."""


class _Requestor(prawcore.Requestor):
    """Stands between PRAW and the network, and mends what PRAW gets wrong there."""

    def __init__(self, *, clock: Clock, **options: Any) -> None:
        super().__init__(**options)
        self._clock = clock

    def request(self, *target: Any, **options: Any) -> Any:
        _method, url = target
        # PRAW would repeat a failed report, which may have landed all the same.
        reporting = url.endswith(API_PATH["report"])
        try:
            # PRAW reads its `timeout` setting, and then passes a constant.
            response = super().request(*target, **options | {"timeout": self.timeout})
        except prawcore.RequestException as error:
            if reporting:
                raise Outage("Reddit did not answer a report") from error
            raise
        status = response.status_code
        if reporting and status in prawcore.Session.RETRY_STATUSES:
            raise Outage(f"Reddit answered {status}")
        if status in (400, 403, 404) and not _object_in(response.content):
            raise Outage(
                f"Reddit answered {status} with a web page, as its network filter does"
                + _API_CLOSING * url.endswith(_TOKEN_PATH)
            )
        if status == 200 and url.endswith(_TOKEN_PATH):
            keys = _object_in(response.content).keys()
            if "error" not in keys and not keys >= {"access_token", "expires_in", "scope"}:
                raise Outage("Reddit answered the login without a token")
        if status == 200:
            self._clock.set(response.headers.get("date", ""))
        # PRAW raises a bare KeyError unless this header is one of the few that it knows.
        if "insufficient_scope" in response.headers.pop(_CHALLENGE, ""):
            response.headers[_CHALLENGE] = "error=insufficient_scope"
        elif status == 401:
            response.headers[_CHALLENGE] = "error=invalid_token"
        return response


def _object_in(body: bytes) -> dict[str, Any]:
    """Read a JSON object. Anything else did not come from Reddit's API, and gives an empty one."""
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError):
        return {}


class Reddit:
    """One account's view of Reddit. Only one thread at a time may use it."""

    def __init__(self, account: Account, clock: Clock | None = None) -> None:
        self.clock = clock or Clock()
        settings = {
            key: value for key, value in msgspec.structs.asdict(account).items() if value != ""
        }
        settings["check_for_updates"] = False  # it would contact a host that is not Reddit
        found = praw.config.Config("DEFAULT", **settings)
        needed = ["client_id"]
        if not found.refresh_token:
            needed.append("client_secret")
            if found.password:
                needed.append("username")
        for key in needed:
            if not getattr(found, key):
                raise InputError(
                    f"missing credential `{key}`: set it under [reddit] in the config,"
                    f" or as the environment variable praw_{key}"
                )
        by = f" (by /u/{found.username})" if found.username else ""
        settings["user_agent"] = found.user_agent or f"server:hominem:{version('hominem')}{by}"
        settings["client_secret"] = found.client_secret or None
        settings["requestor_kwargs"] = {"timeout": account.timeout, "clock": self.clock}
        try:
            self._praw = praw.Reddit(requestor_class=_Requestor, **settings)
        except MissingRequiredAttributeException as error:
            raise InputError(str(error).splitlines()[0]) from error
        self._name: str | None = None

    @property
    def read_only(self) -> bool:
        return bool(self._praw.read_only)

    def scopes(self) -> set[str]:
        with _translated("this account"):
            return set(self._praw.auth.scopes())

    def log_in(self) -> str:
        """Get a token, and say whose it is."""
        self.scopes()
        return "read-only" if self.read_only else f"u/{self.name()}"

    def consent_page(self, state: str) -> str:
        """Give the address at which an account can allow the app a lasting token."""
        return str(self._praw.auth.url(scopes=_SCOPES, state=state, duration="permanent"))

    def refresh_token(self, code: str) -> str:
        """Trade the code that the consent page gave for a refresh token."""
        with _translated("this account"):
            return str(self._praw.auth.authorize(code))

    def name(self) -> str:
        if self._name is None:
            self._name = str(self._get(API_PATH["me"], "this account")["name"])
        return self._name

    def permissions(self, subreddit: str) -> set[str] | None:
        """List this account's permissions as a moderator there, or None if it is not one."""
        if self.read_only:
            return None
        name = self.name()
        path = API_PATH["list_moderator"].format(subreddit=subreddit)
        for moderator in self._get(path, f"r/{subreddit}", user=name)["data"]["children"]:
            if str(moderator.get("name")).lower() == name.lower():
                return set(moderator.get("mod_permissions", ()))
        return None

    def rule_names(self, subreddit: str) -> list[list[str]]:
        """List the subreddit's rules in their order, each by its name and its report reason."""
        answer = self.read(API_PATH["rules"].format(subreddit=subreddit), f"r/{subreddit}'s rules")
        return [
            [rule.get(key) or "" for key in ("short_name", "violation_reason")]
            for rule in answer.get("rules", ())
        ]

    def newest(self, subreddit: str, enough: Enough = lambda page: True) -> list[Sighting]:
        """Read the comment listing, newest first, page by page until one is `enough`."""
        return self._listing(API_PATH["subreddit"] + "comments/", subreddit, enough)

    def edited(self, subreddit: str, enough: Enough) -> list[Sighting]:
        return self._listing(API_PATH["about_edited"], subreddit, enough, only="comments")

    def mod_log(self, subreddit: str, since: float) -> tuple[list[LogEntry], float]:
        """List what was done to comments, newest first, with the time of the newest entry."""
        path = API_PATH["about_log"].format(subreddit=subreddit)
        entries: list[dict[str, Any]] = []
        after: dict[str, str] = {}
        for _ in range(_MOST_LOG_PAGES):
            page = self._get(path, f"r/{subreddit}'s mod log", limit=str(PAGE), **after)["data"]
            entries += [child["data"] for child in page["children"]]
            if not (entries and page.get("after")) or entries[-1]["created_utc"] < since:
                break
            after = {"after": page["after"]}
        on_comments = [
            LogEntry(
                id=entry["id"],
                action=entry["action"],
                comment=target.removeprefix("t1_"),
                moderator=entry.get("mod") or "reddit",
                at=entry["created_utc"],
                description=entry.get("description") or "",
            )
            for entry in entries
            if (target := entry.get("target_fullname") or "").startswith("t1_")
            if entry["created_utc"] >= since
        ]
        return on_comments, entries[0]["created_utc"] if entries else 0.0

    def fetch(self, ids: Iterable[str]) -> list[Sighting]:
        """Fetch comments by their ids. Reddit leaves out those that it will not show."""
        return _sightings(self._info(ids))

    def posts(self, ids: Iterable[str]) -> list[Post]:
        return [post_of(thing) for thing in self._info(ids, kind="t3")]

    def report(self, comment_id: str, reason: str) -> None:
        """File a report, which is the one write that hominem ever makes."""
        try:
            with _translated("reporting"):
                self._praw.comment(comment_id).report(reason)
        except RedditAPIException as error:
            kinds = [item.error_type for item in error.items]
            if "RATELIMIT" in kinds:
                raise Outage("Reddit is limiting reports", pause=60) from error
            raise Rejected(", ".join(kinds)) from error

    def _listing(self, path: str, subreddit: str, enough: Enough, **params: str) -> list[Sighting]:
        """Page by `after`. PRAW's stream asks `before` its last comment and can lose a backlog."""
        found: dict[str, Sighting] = {}
        anchors: list[str | None] = [None]
        for _ in range(_MOST_PAGES):
            after = {"after": anchor} if (anchor := anchors.pop()) else {}
            listing = self._get(
                path.format(subreddit=subreddit),
                f"r/{subreddit}",
                limit=str(PAGE),
                **params,
                **after,
            )["data"]
            things = [child["data"] for child in listing["children"]]
            if not things and anchors:
                continue  # The anchor may just have been deleted: try the comment before it.
            sightings = _sightings(things)
            page = [one.comment for one in sightings]
            new = [comment for comment in page if comment.id not in found]
            found |= {one.comment.id: one for one in sightings}
            if not new or not listing.get("after") or enough(page):
                break
            anchors = [f"t1_{comment.id}" for comment in page[-_SPARE_ANCHORS:]]
        return list(found.values())

    def _info(self, ids: Iterable[str], kind: str = "t1") -> list[dict[str, Any]]:
        names = [f"{kind}_{name}" for name in sorted(ids)]
        return [
            child["data"]
            for start in range(0, len(names), PAGE)
            for child in self._get(
                API_PATH["info"], "reading comments", id=",".join(names[start : start + PAGE])
            )["data"]["children"]
        ]

    def _get(self, path: str, subject: str, **params: str) -> dict[str, Any]:
        answer = self.read(path, subject, **params)
        if not isinstance(answer, dict) or not ("data" in answer or "name" in answer):
            raise Outage("Reddit sent an empty answer")
        return answer

    def read(self, path: str, subject: str, **params: str) -> Any:
        """Get plain JSON, since PRAW's objects make hidden requests for what they lack."""
        with _translated(subject):
            answer = self._praw.request(method="GET", path=path, params=dict(params))
        if not answer:
            raise Outage("Reddit sent an empty answer")
        return answer


def post_of(thing: dict[str, Any]) -> Post:
    return msgspec.convert(thing | {"title": mended(thing["title"])}, Fields, strict=False).post()


def comments_of(things: list[dict[str, Any]]) -> list[Comment]:
    comments = []
    for thing in things:
        try:
            fields = msgspec.convert({"distinguished": None} | thing, Fields, strict=False)
            fields.body = fields.body and mended(fields.body)
        except (msgspec.ValidationError, UnicodeError) as error:
            log.warning("unreadable_comment", comment=thing.get("id"), problem=str(error))
            fields = Fields(id=str(thing.get("id")))
        if fields.title is None:
            comments.append(fields.comment())
    return comments


def _sightings(things: list[dict[str, Any]]) -> list[Sighting]:
    return [sighting(comment, thing) for thing in things for comment in comments_of([thing])]


@contextmanager
def _translated(subject: str) -> Iterator[None]:
    """Turn each of PRAW's errors into an outage or a refusal."""
    errors = prawcore.exceptions
    try:
        yield
    except errors.TooManyRequests as error:
        headers = error.response.headers
        pause = headers.get("retry-after") or headers.get("x-ratelimit-reset") or ""
        raise Outage(
            "rate limited (429)", min(float(pause), 600) if pause.isdigit() else 0
        ) from error
    except errors.OAuthException as error:
        raise Refusal(
            f"Reddit refused the login ({error.error}): check `username` and `password`"
            " or `refresh_token`, and that the app is of type script" + _API_CLOSING
        ) from error
    except errors.InsufficientScope as error:
        raise Refusal(
            f"the token lacks a scope for {subject}: it needs identity, read and report"
        ) from error
    except errors.Forbidden as error:
        raise Refusal(
            f"Reddit denies access to {subject} (403): it is private or quarantined,"
            " or the account is blocked" + _API_CLOSING
        ) from error
    except (errors.NotFound, errors.Redirect) as error:
        raise Refusal(f"Reddit cannot find {subject}: it is misspelt or banned") from error
    except errors.InvalidToken as error:
        raise Refusal(
            "Reddit does not accept the login (401): check the credentials" + _API_CLOSING
        ) from error
    except errors.ResponseException as error:
        status = error.response.status_code
        if status in (400, 401, 403) and error.response.url.endswith(_TOKEN_PATH):
            raise Refusal(
                f"Reddit refused the credentials ({status}): check `client_id`, `client_secret`"
                " and any `refresh_token`" + _API_CLOSING
            ) from error
        raise Outage(f"Reddit answered {status}") from error
    except errors.RequestException as error:
        raise Outage(
            f"Reddit is unreachable ({type(error.original_exception).__name__})"
        ) from error
