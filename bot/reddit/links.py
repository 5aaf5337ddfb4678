"""Read links to Reddit, as people paste them. Only their ids are used: none is ever opened."""

import re
from typing import NamedTuple

from models.errors import InputError

_LINK = re.compile(r"(?:https?://|(?:\w+\.)?(?:reddit\.com|redd\.it)/|/r/\w+/comments/)\S*", re.I)
_ID = r"([a-z0-9_]{1,20})(?:\.json)?(?![^/?#])"
_IDS = re.compile(
    rf"(?:(?:\br/(\w+))?/comments/|//redd\.it/|^redd\.it/){_ID}(?:/[^/?#]*/{_ID})?", re.I
)
_ON_REDDIT = re.compile(r"(?:https?://)?(?:\w+\.)?(?:reddit\.com|redd\.it)/|/?(?:r|user)/", re.I)


class Link(NamedTuple):
    submission: str
    comment: str | None
    subreddit: str | None


def is_link(text: str) -> bool:
    return _LINK.fullmatch(text.strip()) is not None


def is_permalink(text: str) -> bool:
    """Tell a link into Reddit from any other link, which may be all that a comment says."""
    return is_link(text) and re.search(r"reddit\.com/|redd\.it/|/comments/", text, re.I) is not None


def find_link(text: str) -> Link | None:
    """Read the ids in a cell of an archive, if it holds a link to a thread on Reddit."""
    return _ids(text) if _ON_REDDIT.match(text) else None


def parse_link(url: str) -> Link:
    if link := _ids(url := url.strip()):
        return link
    if "/s/" in url:
        raise InputError(f"{url} is a share link: open it in a browser and copy where it leads")
    raise InputError(f"{url} is not a link to a thread or a comment: it lacks /comments/ID")


def _ids(url: str) -> Link | None:
    match = _IDS.search(url.lower())
    return match and Link(match[2], match[3], match[1])
