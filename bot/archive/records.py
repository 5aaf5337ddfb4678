"""From a record, as any source spells it, to a comment or a post."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import msgspec

from bot.comment import LATEST, Comment, Fields, Label, Post, person

NESTS = ("data", "children", "replies", "comments")  # keys under which more records lie
# Other sources' names for Reddit's keys. Where a record has several, the first counts.
_ALIASES = {
    "id": ["comment_id"],
    "body": ["text", "comment_body", "comment_text", "comment"],
    "author": ["author_name", "speaker", "user", "username"],
    "parent_id": ["reply_to", "reply-to"],
    "link_id": ["submission_id", "post_id", "conversation_id", "root"],
    "created_utc": ["timestamp", "created"],
    "link_title": ["submission_title", "post_title"],
    "label": ["is_attack", "ad_hominem", "attack"],
}
_OWN = (
    *Fields.__struct_fields__, "name", "link_title", "link_author", "is_submitter",
    "label", "violated_rule", "delta",
)  # fmt: skip
KEYS = {alias: key for key in _OWN for alias in (key, *_ALIASES.get(key, ()))}
_FREE_TEXT = {"id", "body", "title", "link_title", "author", "subreddit"}
_NOTHING = {"", "null", "None", "nan", "NaN", "NA"}
_POINT_ZERO = re.compile(r"[.,]0+$")
_DECIMAL_COMMA = re.compile(r"(?<=\d{9}),")
_YES = {"true", "1", "yes", "y"}
_NO = {"false", "0", "no", "n"}
_LABELS: dict[str, Label] = {
    **dict.fromkeys([*_YES, "attack", "ah", "ad hominem"], "attack"),
    **dict.fromkeys([*_NO, "other", "ok", "none", "not attack", "no attack"], "other"),
    "delta": "delta",
}


def things_in(value: object, complain: Callable[[str], None]) -> Iterator[Comment | Post]:
    """A value may be one record, or listings and replies nested to any depth."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif not isinstance(value, dict):
            complain("not a JSON object")
        elif value.get("kind") != "more":
            nests = [value[key] for key in NESTS if isinstance(value.get(key), dict | list)]
            if "id" in value or not nests:
                try:
                    yield from _things(_respelt(value), complain)
                except msgspec.ValidationError as error:
                    complain(str(error).replace("`$.", "`"))
                except RecursionError:
                    complain("nested too deeply")
            for nest in nests:
                # Some sources list replies by id.
                members = nest if isinstance(nest, list) else [nest]
                pending += [member for member in members[::-1] if isinstance(member, dict)]


def _respelt(source: dict[str, Any]) -> dict[str, Any]:
    """Under Reddit's keys, with None for whatever stands for nothing."""
    meta = source["meta"] if isinstance(source.get("meta"), dict) else {}
    source = meta | source
    if "risk" in source:  # a replay's own spreadsheet, whose `attack` is a score
        source.pop("attack", None)
    record: dict[str, Any] = {}
    for alias, key in KEYS.items():
        if alias in source and record.get(key) is None:
            value = source[alias]
            if isinstance(value, Decimal):
                value = float(value)
            if isinstance(value, str) and key != "body":
                value = value.strip()
                value = None if value in _NOTHING and key not in _FREE_TEXT else value
            elif key == "author" and isinstance(value, dict):
                value = value.get("name") or value.get("id")
            elif key in ("author", "parent_id", "link_id") and type(value) is int:
                value = str(value)
            record[key] = None if value != value else value  # NaN
    if "conversation_id" in source or "root" in source:
        _place_utterance(record, meta)
    return record


def _place_utterance(record: dict[str, Any], meta: dict[str, Any]) -> None:
    """A ConvoKit conversation starts at a post in some corpora, and at a comment in others."""
    root, top = record["link_id"], meta.get("top_level_comment", "")
    if record.get("id") == root and top is None:
        record["name"] = f"t3_{root}"
    elif record.get("parent_id") == root and top in ("", root) and "_" not in str(root):
        record["parent_id"] = root and f"t1_{root}"


def _things(record: dict[str, Any], complain: Callable[[str], None]) -> Iterator[Comment | Post]:
    """A comment is kept even if its time or label is complained of."""
    for key in ("edited", "banned_by", "removed"):
        if isinstance(record.get(key), str) and (word := _word(record[key])) in _YES | _NO:
            record[key] = word in _YES
    for key in ("created_utc", "edited", "approved_at_utc"):
        value = record.get(key)
        if value is not None and not (key == "edited" and isinstance(value, bool)):
            record[key] = seconds(value)
            if record[key] is None:
                complain(f"`{key}` is {value!r:.40}: write Unix time, or 2024-12-31 23:59")
    if "id" not in record and "body" not in record and record.get("title"):
        record["id"] = record.get("link_id")  # a list of titles
    fields = msgspec.convert(record, Fields, strict=False)
    named_post = any(str(record.get(key)).startswith("t3_") for key in ("name", "id"))
    # A comment may carry its post's title, and a post its own text as `body`.
    bare = not fields.body and not fields.parent_id
    if named_post or (fields.title and (bare or fields.link_id == f"t3_{fields.id}")):
        yield fields.post()
    elif fields.body is None:
        complain("no `body`")
    else:
        comment = fields.comment()
        yield msgspec.structs.replace(comment, label=_label(record, complain))
        if post := _post_above(comment, record):
            yield post


def _post_above(comment: Comment, record: dict[str, Any]) -> Post | None:
    """As much as a comment tells of its post. The title may be empty."""
    by_poster = _word(record.get("is_submitter")) in _YES
    title = str(record.get("link_title") or "")
    poster = comment.author if by_poster else person(str(record.get("link_author") or ""))
    if comment.submission and (title or poster):
        return Post(comment.submission, title, comment.subreddit, poster)
    return None


def _word(value: object) -> str:
    return _POINT_ZERO.sub("", str(value).lower()).replace("_", " ").replace("-", " ")


def seconds(value: object) -> float | None:
    """From seconds, milliseconds or ISO 8601, which is UTC unless it says otherwise."""
    text = str(value)
    try:
        number = float(_DECIMAL_COMMA.sub(".", text))
    except ValueError:
        try:
            time = datetime.fromisoformat(text.removesuffix(" UTC").replace("/", "-"))
        except ValueError:
            return None
        number = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    number /= 1000 if number > LATEST else 1
    return number if 0 <= number <= LATEST else None


def _label(record: dict[str, Any], complain: Callable[[str], None]) -> Label | None:
    label: Label | None = None
    if (given := record.get("label")) is not None:
        label = _LABELS.get(_word(given))
        if label is None:
            complain(f"the label is {given!r:.40}: write 1 for an attack, and 0 otherwise")
    elif "violated_rule" in record:
        label = "attack" if _word(record["violated_rule"]) == "2" else "other"
    return "delta" if label != "attack" and _word(record.get("delta")) in _YES else label
