"""Links to Reddit, as people paste them. Only their ids are used: no link is ever opened."""

import re
from typing import NamedTuple

from models.errors import InputError

_LINK = re.compile(r"(?:https?://|(?:\w+\.)?(?:reddit\.com|redd\.it)/|/r/\w+/comments/)\S*", re.I)
_ID = r"[a-z0-9_]{1,20}(?![^/?#])"
_IDS = re.compile(
    rf"(?:/comments/|//redd\.it/|^redd\.it/)({_ID})(?:/[^/?#]*/({_ID}))?(?=[/?#]|$)", re.I
)


class Link(NamedTuple):
    submission: str
    comment: str | None


def is_link(text: str) -> bool:
    return _LINK.fullmatch(text.strip()) is not None


def is_permalink(text: str) -> bool:
    """Not just any link, which may be all that a comment says."""
    return is_link(text) and re.search(r"reddit\.com/|redd\.it/|/comments/", text, re.I) is not None


def parse_link(url: str) -> Link:
    url = url.strip()
    if match := _IDS.search(url):
        return Link(match[1].lower(), match[2] and match[2].lower())
    if "/s/" in url:
        raise InputError(f"{url} is a share link: open it in a browser and copy where it leads")
    raise InputError(f"{url} is not a link to a thread or a comment: it lacks /comments/ID")
