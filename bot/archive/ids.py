"""Give a record its own id, its parent's and its submission's, from wherever they are told."""

import re
from hashlib import blake2b
from typing import Any

import numpy as np

from bot.comment import UNNAMED_POST
from bot.reddit.links import find_link

Record = dict[str, Any]  # an archive's record, under the keys of `spellings.SPELLINGS`

_IDS = ("id", "parent_id", "link_id", "conversation_id")
_WHOLE = re.compile(r"(-?\d+)[.,]0+")  # a column with gaps makes its integers floats
_PATH = re.compile(r"(\d+(?:_\d+)*)_\d+")  # 1_2_1 is the first reply to 1_2
_NO_PARENT = {"-1", "root", "top", "OP", "-"}


def identify(record: Record) -> None:
    """Leave `id`, `parent_id` and `link_id` as text, or None where they are not known."""
    if _is_reddits(record):
        return
    for key in _IDS:
        if (value := record.get(key)) is not None:
            text = "" if isinstance(value, dict | list | bool) else str(value).replace("\0", "")
            record[key] = (whole[1] if (whole := _WHOLE.fullmatch(text)) else text) or None
    if not record.get("id") and str(record.get("name")).startswith(("t1_", "t3_")):
        record["id"] = record["name"]
    _from_links(record)
    name, parent = record.get("id") or "", record.get("parent_id") or ""
    if "parent_id" not in record and (path := _PATH.fullmatch(name)):
        record["parent_id"] = path[1]
    elif parent in _NO_PARENT or " " in parent:
        record["parent_id"] = None
    for key in ("parent_id", "link_id"):
        if (number := record.get(key)) and _is_decimal_id(number, name):
            record[key] = np.base_repr(int(number), 36).lower()
    if record.get("conversation_id"):
        _place_utterance(record)
    elif parent.startswith("t3_"):
        record["link_id"] = record.get("link_id") or parent
    elif is_counter(parent) and parent == record.get("link_id"):
        record["parent_id"] = f"t1_{parent}"  # comment 1 is not post 1


def is_counter(name: str | None) -> bool:
    return name is not None and name.isdecimal() and len(name) < 6


def row_id(number: int, record: Record) -> str:
    """Make an id that sorts in the file's order, and that another file's rows do not share."""
    facts = [record.get(key) for key in ("body", "author", "link_id", "created_utc")]
    return f"row{number:06}-{_digest(repr(facts))}"


def post_id(title: str) -> str:
    return UNNAMED_POST + _digest(title)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def _is_reddits(record: Record) -> bool:
    """Most records are a dump's, which need nothing done."""
    try:
        return bool(
            record["link_id"].startswith("t3_")
            and record["parent_id"].startswith(("t1_", "t3_"))
            and record["id"].isalnum()
            and record["subreddit"]
        )
    except (KeyError, AttributeError):
        return False


def _is_decimal_id(number: str, beside: str) -> bool:
    """Old dumps give a base-36 id in decimal, which is longer than the comment's own id."""
    own = beside.removeprefix("t1_")
    return (
        number.isdecimal() and own.isalnum() and not own.isdecimal() and len(own) < len(number) < 20
    )


def _from_links(record: Record) -> None:
    if "/" in (parent := record.get("parent_id") or ""):
        above = find_link(parent)
        record["parent_id"] = above and (above.comment or f"t3_{above.submission}")
    if (post := record.get("link_id") or "") and ("/" in post or " " in post):
        record["link_id"] = None  # a column such as `post` may hold its link or its title
        record.setdefault("link_permalink" if find_link(post) else "link_title", post)
    for key in ("permalink", "link_permalink"):
        if not (link := find_link(str(record.get(key) or ""))):
            continue
        submission = record["link_id"] = record.get("link_id") or link.submission
        if submission.removeprefix("t3_") == link.submission:  # a post may link to another thread
            record["subreddit"] = record.get("subreddit") or link.subreddit
        if link.comment and key == "permalink" and not record.get("selftext"):
            record["linked_id"] = link.comment
            # Row numbers give way to Reddit's ids, unless the parents go by them.
            numbered = is_counter(record.get("id")) and not is_counter(record.get("parent_id"))
            if not record.get("id") or (numbered and record.get("parent_id", "")):
                record["id"] = link.comment


def _place_utterance(record: Record) -> None:
    """A ConvoKit conversation starts at a post in some corpora, and at a comment in others."""
    root, top = record["conversation_id"], record.get("top_level_comment", "")
    record["link_id"] = root
    if record.get("id") == root and top is None:
        record["name"] = f"t3_{root}"
    elif record.get("parent_id") == root and top in ("", root) and not root.startswith("t3_"):
        record["parent_id"] = f"t1_{root.removeprefix('t1_')}"
