"""Stand in for Reddit's API on loopback, with the habits that trip bots up.

Listings end at 1,000 and lose deleted comments, a deleted anchor gives an empty page, a repeated
report is swallowed, early edits go unmarked, only moderators see what was removed, a private
subreddit's comments seem not to exist, and a thread comes with stubs in place of its later and
deeper comments.
"""

import base64
import json
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.loopback import Loopback

Thing = dict[str, Any]
Answer = tuple[int, Any]
LISTING_ENDS = 1000
THREAD_WIDTH, THREAD_DEPTH = 20, 10  # replies and levels that come before a stub
BOT = "hominem_test"
APP = {"client_id": "the-app", "client_secret": "app-secret-7f3a"}
LOGIN = {"username": BOT, "password": "login-secret-91c4"}
CONSENT, REFRESH_TOKEN = "the-code", "refresh-secret-52d8"  # what a login in the browser leads to


@dataclass(frozen=True)
class Fault:
    status: int | None = None  # None closes the connection without an answer
    delay: float = 0.0
    landed: bool = False  # the request is carried out all the same
    retry_after: int | None = None
    body: bytes = b'{"message": "Failed"}'


BLOCKED = Fault(403, body=b"<!doctype html><title>Blocked</title>")  # by the network filter


def _listing(kind: str, things: list[Thing], after: str | None = None) -> Thing:
    return _listing_of([{"kind": kind, "data": thing} for thing in things], after)


def _listing_of(children: list[Thing], after: str | None = None) -> Thing:
    return {"kind": "Listing", "data": {"children": children, "after": after, "before": None}}


def _flat(tree: list[Thing]) -> list[Thing]:
    things = []
    for child in tree:
        replies = child["data"].get("replies")
        things.append(child | {"data": child["data"] | {"replies": ""}})
        things += _flat(replies["data"]["children"]) if replies else []
    return things


class StandIn(Loopback):
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self.comments: dict[str, Thing] = {}
        self.posts: dict[str, Thing] = {}
        self.mod_log: list[Thing] = []  # oldest first
        self.listings: dict[str, list[str]] = {"changemyview": []}  # oldest first
        self.moderated = {"changemyview": ["all"]}  # the account's permissions
        self.rules = ["Answer the post", "Be civil", "Good faith", "Deltas", "No low effort"]
        self.scope = "*"
        self.private: set[str] = set()
        self.banned: set[str] = set()
        self.requests: list[tuple[str, str, dict[str, str]]] = []
        self.reports: list[tuple[str, str, float]] = []  # each one received: id, reason, time
        self.fault: Callable[[str, str], Fault | None] = lambda method, path: None
        self.rate_limit: tuple[int, int, int] | None = None  # remaining, used, reset
        self.lock = threading.RLock()
        super().__init__(self._handler())
        self.url = f"http://{self.host}"

    def account(self, *, login: bool = True) -> dict[str, Any]:
        """Give the [reddit] table of a config."""
        return {"oauth_url": self.url, "reddit_url": self.url} | APP | (LOGIN if login else {})

    def settings_folder(self, folder: Path) -> str:
        """Write a praw.ini that leads to the stand-in, and give its XDG_CONFIG_HOME."""
        (home := folder / "settings").mkdir()
        (home / "praw.ini").write_text(f"[DEFAULT]\noauth_url={self.url}\nreddit_url={self.url}")
        return str(home)

    # What people do on Reddit

    def submit(self, title: str, name: str = "post", **fields: Any) -> str:
        """Post a submission and give its link. Comments go to `post` unless given a `link_id`."""
        self.posts[name] = {
            "id": name,
            "name": f"t3_{name}",
            "title": title,
            "selftext": "",
            "author": f"user_{name}",
            "subreddit": "changemyview",
            "created_utc": float(int(self.clock())),
        } | fields
        return f"https://www.reddit.com/r/{self.posts[name]['subreddit']}/comments/{name}/a_title/"

    def post(
        self, body: str, *, parent: str | None = None, listed: bool = True, **fields: Any
    ) -> str:
        with self.lock:
            name: str = fields.get("id") or f"c{len(self.comments):06}"
            link = fields.get("link_id", "t3_post")
            thing = {
                "id": name,
                "name": f"t1_{name}",
                "body": body,
                "author": f"user_{name}",
                "subreddit": "changemyview",
                "link_id": link,
                "parent_id": f"t1_{parent}" if parent else link,
                "created_utc": float(int(self.clock())),
                "edited": False,
                "distinguished": None,
                "banned_by": None,
                "approved_by": None,
                "approved_at_utc": None,
                "removed": False,
                "mod_reports": [],
                "replies": "",
            } | fields
            self.comments[name] = thing
            listing = self.listings.setdefault(thing["subreddit"], [])
            if listed:
                listing.append(name)
            return name

    def edit(self, name: str, body: str) -> None:
        thing = self.comments[name]
        marked = self.clock() - thing["created_utc"] > 180
        thing.update(body=body, edited=self.clock() if marked else False)

    def delete(self, name: str) -> None:
        self.comments[name].update(body="[deleted]", author="[deleted]")

    def remove(self, name: str, by: str = "a_moderator", action: str = "removecomment") -> None:
        self.comments[name].update(
            banned_by=by, banned_at_utc=int(self.clock()), removed=by != "AutoModerator"
        )
        self._log(action, name, by, "a filter" if by == "AutoModerator" else "remove")

    def give_reason(self, name: str, title: str, by: str = "a_moderator") -> None:
        """Add one of the subreddit's removal reasons to a removal, with no public notice."""
        self.comments[name].update(mod_reason_title=title, mod_reason_by=by)
        self._log("addremovalreason", name, by, None, title)

    def ignore_reports(self, name: str) -> None:
        self.comments[name].update(ignore_reports=True)
        self._log("ignorereports", name, "a_moderator", None)

    def notify(self, name: str, rule: object, by: str = "changemyview-ModTeam") -> str:
        """Answer a comment with a removal notice."""
        thing = self.comments[name]
        return self.post(
            f"Sorry, your comment has been removed for breaking Rule {rule}:\n\n> Its wording.",
            parent=name,
            author=by,
            distinguished="moderator",
            subreddit=thing["subreddit"],
            link_id=thing["link_id"],
        )

    def approve(self, name: str) -> None:
        thing = self.comments[name]
        details = "unspam" if thing["banned_by"] else "confirm_ham"
        self._log("approvecomment", name, "a_moderator", details)
        thing.update(
            approved_by="a_moderator", approved_at_utc=self.clock(), banned_by=None, removed=False
        )
        dismissed = thing.get("mod_reports_dismissed", []) + thing["mod_reports"]
        thing.update(mod_reports_dismissed=dismissed, mod_reports=[])

    def reported(self) -> list[str]:
        return [name for name, _, _ in self.reports]

    def writes(self) -> list[str]:
        return [
            path for method, path, _ in self.requests if method != "GET" and "token" not in path
        ]

    def _log(
        self, action: str, name: str, by: str, details: str | None, description: str | None = None
    ) -> None:
        self.mod_log.append(
            {
                "id": f"ModAction_{len(self.mod_log):06}",
                "action": action,
                "mod": by,
                "details": details,
                "description": description,
                "subreddit": self.comments[name]["subreddit"],
                "target_fullname": f"t1_{name}",
                "target_body": self.comments[name]["body"],
                "created_utc": float(int(self.clock())),
            }
        )

    # The API

    def _answer(self, path: str, form: dict[str, str], authorization: str) -> Answer:
        if path == "/api/v1/access_token":
            return self._token(form, authorization)
        if authorization not in ("bearer user-token", "bearer app-token"):
            return 401, {"message": "Unauthorized", "error": 401}
        user = authorization == "bearer user-token"
        if path == "/api/info":
            names = [name[3:] for name in form["id"].split(",")[:100]]
            if form["id"].startswith("t3_"):
                return 200, _listing("t3", [self.posts[one] for one in names if one in self.posts])
            known = [self.comments[name] for name in names if name in self.comments]
            shown = [one["id"] for one in known if one["subreddit"] not in self.private]
            return self._listing(shown, user)
        if match := re.fullmatch(r"/comments/(\w+)(?:/_/(\w+))?", path):
            return self._thread(match[1], match[2], user)
        if path == "/api/morechildren":
            things = _flat(self._tree(form["children"].split(",")[:100], user, width=100))
            return 200, {"json": {"errors": [], "data": {"things": things}}}
        if match := re.fullmatch(r"/r/(\w+)/(.+)", path):
            return self._subreddit(match[1].lower(), match[2], form, user)
        if not user:
            return 403, {"message": "Forbidden", "error": 403}
        if path == "/api/v1/me":
            return 200, {"name": BOT, "id": "bot"}
        if path == "/api/report":
            return self._report(form["id"].removeprefix("t1_"), form["reason"])
        return 404, {"message": "Not Found", "error": 404}

    def _token(self, form: dict[str, str], authorization: str) -> Answer:
        if base64.b64decode(authorization.split()[-1]).decode() != ":".join(APP.values()):
            return 401, {"message": "Unauthorized", "error": 401}
        if form["grant_type"] == "password" and not LOGIN.items() <= form.items():
            return 200, {"error": "invalid_grant"}
        if form["grant_type"] == "authorization_code" and form["code"] != CONSENT:
            return 200, {"error": "invalid_grant"}
        if form["grant_type"] == "refresh_token" and form["refresh_token"] != REFRESH_TOKEN:
            return 400, {"message": "Bad Request", "error": 400}
        lasting = {"refresh_token": REFRESH_TOKEN} if "code" in form else {}
        token = "app-token" if form["grant_type"] == "client_credentials" else "user-token"
        return 200, {
            "access_token": token,
            "token_type": "bearer",
            "expires_in": 3600,
            "scope": self.scope,
            **lasting,
        }

    def _subreddit(self, name: str, page: str, form: dict[str, str], user: bool) -> Answer:
        if name in self.private:
            return 403, {"reason": "private", "message": "Forbidden", "error": 403}
        if name in self.banned:
            return 404, {"reason": "banned", "message": "Not Found", "error": 404}
        if name not in self.listings:
            return 302, {}
        permissions = self.moderated.get(name) if user else None
        if page == "about/moderators":
            people = [{"name": "a_moderator", "mod_permissions": ["all"]}]
            people += [{"name": BOT, "mod_permissions": permissions}] * (permissions is not None)
            return 200, {"kind": "UserList", "data": {"children": people}}
        if page == "about/rules":
            rules = [{"short_name": rule, "priority": at} for at, rule in enumerate(self.rules)]
            return 200, {"rules": rules}
        if page == "comments":
            return self._page(self.listings[name][: -LISTING_ENDS - 1 : -1], form, user)
        if page == "about/edited" and {"all", "posts"} & set(permissions or ()):
            edited = [one for one in self.listings[name] if self.comments[one]["edited"]]
            edited.sort(key=lambda one: -self.comments[one]["edited"])
            return self._page(edited[:LISTING_ENDS], form, user)
        if page == "about/log" and permissions is not None and self._may("modlog"):
            entries = [one for one in reversed(self.mod_log) if one["subreddit"] == name]
            if anchor := form.get("after"):
                entries = entries[[one["id"] for one in entries].index(anchor) + 1 :]
            limit = min(int(form.get("limit", 25)), 500)
            after = entries[limit - 1]["id"] if len(entries) > limit else None
            return 200, _listing("modaction", entries[:limit], after)
        return 403, {"message": "Forbidden", "error": 403}

    def _may(self, scope: str) -> bool:
        return not {"*", scope}.isdisjoint(self.scope.split())

    def _thread(self, post: str, focus: str | None, user: bool) -> Answer:
        if post not in self.posts:
            return 404, {"message": "Not Found", "error": 404}
        top = self._tree([focus] if focus else self._replies(f"t3_{post}"), user)
        return 200, [_listing("t3", [self.posts[post]]), _listing_of(top)]

    def _replies(self, parent: str) -> list[str]:
        return [name for name, thing in self.comments.items() if thing["parent_id"] == parent]

    def _tree(
        self, names: list[str], user: bool, depth: int = 0, width: int = THREAD_WIDTH
    ) -> list[Thing]:
        def stub(name: str, children: list[str]) -> Thing:
            parent = self.comments[names[0]]["parent_id"]
            data = {"id": name, "count": len(children), "parent_id": parent, "children": children}
            return {"kind": "more", "data": data}

        if names and depth == THREAD_DEPTH:
            return [stub("_", [])]
        tree = []
        for name in names[:width]:
            below = self._tree(self._replies(f"t1_{name}"), user, depth + 1)
            replies = {"replies": _listing_of(below) if below else ""}
            tree.append({"kind": "t1", "data": self._view(name, user) | replies})
        return tree + ([stub(names[width], names[width:])] if names[width:] else [])

    def _page(self, names: list[str], form: dict[str, str], user: bool) -> Answer:
        names = [
            name
            for name in names
            if self._view(name, user)["body"] not in ("[deleted]", "[removed]")
        ]
        if anchor := form.get("after", "").removeprefix("t1_"):
            names = names[names.index(anchor) + 1 :] if anchor in names else []
        limit = min(int(form.get("limit", 25)), 100)
        return self._listing(names[:limit], user, more=len(names) > limit)

    def _listing(self, names: list[str], user: bool, more: bool = False) -> Answer:
        after = f"t1_{names[-1]}" if more else None
        return 200, _listing("t1", [self._view(name, user) for name in names], after)

    def _view(self, name: str, user: bool) -> Thing:
        thing = self.comments[name]
        if user and thing["subreddit"] in self.moderated:
            return thing
        public = thing | {"banned_by": None, "approved_by": None, "mod_reports": []}
        for key in ("removed", "ignore_reports", "mod_reports_dismissed"):
            public.pop(key, None)
        public |= {"approved_at_utc": None, "mod_reason_title": None}
        return public | ({"body": "[removed]", "author": "[deleted]"} if thing["banned_by"] else {})

    def _report(self, name: str, reason: str) -> Answer:
        if len(reason) > 100:
            return 200, {
                "json": {"errors": [["TOO_LONG", "this is too long (max: 100)", "reason"]]}
            }
        first = name not in self.reported()
        self.reports.append((name, reason, self.clock()))
        if first:
            self.comments[name]["mod_reports"].append([reason, BOT])
        return 200, {"json": {"errors": []}}

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        reddit = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                url = urlsplit(self.path)
                path = url.path.rstrip("/")
                sent = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                form = dict(parse_qsl(url.query) + parse_qsl(sent))
                with reddit.lock:
                    reddit.requests.append((self.command, path, form))
                    fault = reddit.fault(self.command, path)
                    if fault is None or fault.landed:
                        status, data = reddit._answer(
                            path, form, self.headers.get("authorization", "")
                        )
                        body = json.dumps(data).encode()
                if fault:
                    time.sleep(fault.delay)
                    if fault.status is None:
                        return
                    status, body = fault.status, fault.body
                kind = "text/html" if body.startswith(b"<") else "application/json"
                headers = {"content-type": kind, "content-length": len(body)}
                if status == 302:
                    headers["location"] = f"{reddit.url}/subreddits/search.json?q=x"
                if fault and fault.retry_after is not None:
                    headers["retry-after"] = fault.retry_after
                for key, value in zip(
                    ("remaining", "used", "reset"), reddit.rate_limit or (), strict=False
                ):
                    headers[f"x-ratelimit-{key}"] = value
                with suppress(ConnectionError):  # the bot was killed, or gave up waiting
                    self.send_response(status)
                    for key, header in headers.items():
                        self.send_header(key, str(header))
                    self.end_headers()
                    self.wfile.write(body)

            do_POST = do_GET

            def date_time_string(self, timestamp: float | None = None) -> str:
                return super().date_time_string(reddit.clock())

            def log_message(self, *_: Any, **__: Any) -> None:
                pass

        return Handler
