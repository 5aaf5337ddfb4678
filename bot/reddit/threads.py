"""Read a whole thread, with the comments that Reddit folds away."""

from collections.abc import Callable
from typing import Any

from bot.comment import Comment, Post
from bot.reddit.client import PAGE, Outage, Reddit, Refusal, comments_of, post_of
from bot.reddit.links import parse_link

_MOST_FAILURES = 3  # in a row, after which Reddit is asked no more
_Children = list[dict[str, Any]]


def read_thread(reddit: Reddit, url: str, complain: Callable[[str], None]) -> list[Comment | Post]:
    """Read the post that a link leads to or into, then all the comments that Reddit will give."""
    submission = parse_link(url).submission
    path, subject = f"comments/{submission}/", f"the thread {submission}"
    post, replies = reddit.read(path, subject, limit="500")
    folds = _Folds(reddit, submission, subject)
    found: dict[str, dict[str, Any]] = {}
    unread = replies["data"]["children"]
    while unread or (unread := folds.open_next(complain)):
        child = unread.pop()
        thing = child["data"]
        if child["kind"] == "more":
            folds.add(thing)
        else:
            found[thing["id"]] = thing
            unread += thing["replies"]["data"]["children"] if thing.get("replies") else []
    return [post_of(post["data"]["children"][0]["data"]), *comments_of(list(found.values()))]


class _Folds:
    """Keeps what stands behind "load more comments" and "continue this thread", to ask for once."""

    def __init__(self, reddit: Reddit, submission: str, subject: str) -> None:
        self._reddit = reddit
        self._submission = submission
        self._subject = subject
        self._hidden: list[str] = []
        self._continued: list[str] = []
        self._known: set[str] = set()

    def add(self, stub: dict[str, Any]) -> None:
        names = stub["children"] or [stub["parent_id"]]
        waiting = self._hidden if stub["children"] else self._continued
        waiting += [name for name in names if name not in self._known]
        self._known.update(names)

    def open_next(self, complain: Callable[[str], None]) -> _Children:
        """Fetch folded comments until some come. None come once there are no more to be had."""
        failures = 0
        while self._hidden or self._continued:
            if failures == _MOST_FAILURES:
                left = len(self._hidden) + len(self._continued)
                complain(f"{left:,} more folded comments or branches were not asked for")
                break
            try:
                if children := self._more() if self._hidden else self._branch():
                    return children
            except (Outage, Refusal) as error:
                failures += 1
                complain(f"some folded comments are missing: {error}")
        return []

    def _more(self) -> _Children:
        some, self._hidden = self._hidden[:PAGE], self._hidden[PAGE:]
        answer = self._reddit.read(
            "api/morechildren/",
            self._subject,
            api_type="json",
            link_id=f"t3_{self._submission}",
            children=",".join(some),
        ).get("json", {})
        if "data" not in answer:
            raise Outage(f"Reddit answered {answer.get('errors') or 'with none'}")
        return list(answer["data"]["things"])

    def _branch(self) -> _Children:
        path = f"comments/{self._submission}/_/{self._continued.pop().removeprefix('t1_')}"
        return list(self._reddit.read(path, self._subject, limit="500")[1]["data"]["children"])
