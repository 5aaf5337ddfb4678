"""Read a whole thread, with the comments that Reddit folds away."""

from typing import Any

from bot.comment import Comment, Post
from bot.reddit.client import PAGE, Reddit, comments_of, post_of
from bot.reddit.links import parse_link


def read_thread(reddit: Reddit, url: str) -> list[Comment | Post]:
    """Read the post that a link leads to or into, then all its comments."""
    submission = parse_link(url).submission
    path = f"comments/{submission}/"
    subject = f"the thread {submission}"

    def tree(path: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        post, replies = reddit.read(path, subject, limit="500")
        return post["data"]["children"][0]["data"], replies["data"]["children"]

    post, unread = tree(path)
    found: dict[str, dict[str, Any]] = {}
    hidden: list[str] = []
    asked: set[str] = set()
    while unread or hidden:
        if not unread:
            some, hidden = hidden[:PAGE], hidden[PAGE:]
            unread = reddit.read(
                "api/morechildren/",
                subject,
                api_type="json",
                link_id=f"t3_{submission}",
                children=",".join(some),
            )["json"]["data"]["things"]
            continue
        child = unread.pop()
        thing = child["data"]
        if child["kind"] != "more":
            found[thing["id"]] = thing
            unread += thing["replies"]["data"]["children"] if thing.get("replies") else []
        elif thing["children"]:  # "load more comments"
            hidden += [name for name in thing["children"] if name not in asked]
            asked.update(thing["children"])
        elif (parent := thing["parent_id"]) not in asked:  # "continue this thread"
            asked.add(parent)
            unread += tree(f"{path}_/{parent.removeprefix('t1_')}")[1]
    return [post_of(post), *comments_of(list(found.values()))]
