"""List all that is known of how exporters name their columns.

Names are compared without their case and separators, so `parentId` is `parent_id`. The members of
an inner object count under its name: `author.name` is `author_name`.
"""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["comment", "post", "other"]

# Each key with its other names, the likeliest first.
SPELLINGS = {
    "id": "parsed_id cid utterance_id message_id fullname",
    "name": "",  # Reddit's own, with t1_ or t3_ in front
    "type": "kind data_type record_type item_type content_type entry_type",
    "body": "text comment content contents message body_text text_content body_markdown"
    " original_text raw_text original_comment full_text utterance reply clean_comment"
    " cleaned_comment clean_text cleaned_text",
    "parent_id": "parent_comment_id parent_fullname reply_to reply_to_id in_reply_to"
    " in_reply_to_id parent",
    "author": "author_name author_username commenter commenter_name speaker speaker_id user"
    " username user_name redditor posted_by author_id user_id",
    "created_utc": "created_timestamp timestamp unix_timestamp epoch utc created_at created"
    " created_iso created_time created_datetime datetime posted_time posted_at published_at"
    " time_created time_posted time created_date date_created creation_date date_posted posted"
    " published date",
    "subreddit": "subreddit_name subreddit_display_name subreddit_name_prefixed community_name"
    " community sub source_subreddit post_subreddit post_subreddit_display_name",
    "permalink": "perma_link url link full_link",
    "link_id": "post_id parent_post_id comment_on post",
    "link_title": "post_title parent_title",
    "link_author": "post_author post_author_name post_username original_poster",
    "link_permalink": "post_permalink post_url post_link",
    "link_flair_text": "link_flair post_flair post_flair_text post_link_flair_text",
    "flair": "flair_text",  # in a comment's row it is the author's, unless the row has a title
    "is_submitter": "is_op",
    "title": "",
    "selftext": "",
    "comments": "",  # a count, a list or one comment's text
    "num_comments": "comms_num number_of_comments total_comments upvote_ratio",
    "edited": "",
    "distinguished": "",
    "removed": "",
    "banned_by": "",
    "approved_by": "",
    "approved_at_utc": "",
    "label": "is_attack ad_hominem attack comment_has_personal_attack",
    "violated_rule": "",
    "delta": "",
    "controversy": "",
    "reasonableness": "",
    # Arctic Shift's, under `_meta`
    "removal_type": "",
    "was_deleted_later": "",
    "was_initially_deleted": "",
    # ConvoKit's
    "conversation_id": "root",
    "top_level_comment": "",
    "has_removed_comment": "",
}
# Exporters that give a name another meaning: the columns that each is known by, and what it means.
EXPORTERS = {
    # RedditExtractoR before version 3
    "structure comm_date": {
        "id": "structure", "author": "user", "link_author": "author", "link_title": "title",
        "created_utc": "comm_date", "permalink": "url", "num_comments": "",
    },
    # `hominem replay --csv`, whose `attack` is a score and whose `parent` is a text
    "posted_utc why risk": {
        "label": "label", "parent_id": "", "link_title": "title", "controversy": "",
        "reasonableness": "",
    },
}  # fmt: skip
# What a `type` calls a record. Those that are neither comments nor posts are passed over.
TYPES: dict[str, Kind] = {
    "comment": "comment", "comments": "comment", "reply": "comment", "t1": "comment",
    "post": "post", "posts": "post", "submission": "post", "t3": "post",
    "more": "other", "community": "other", "subreddit": "other", "t5": "other",
    "user": "other", "redditor": "other", "t2": "other",
}  # fmt: skip
NOTHING = {
    "", "null", "NULL", "None", "nan", "NaN", "NaT", "NA", "N/A", "n/a", "#N/A", "<NA>", "\\N",
}  # fmt: skip
PLACEHOLDERS = {
    **dict.fromkeys(["[deleted]", "[deleted by user]"], "[deleted]"),
    **dict.fromkeys(["[removed]", "[unavailable]", "[ removed by moderator ]"], "[removed]"),
}
# Objects whose members describe the record that holds them.
_DETAILS = re.compile(
    r"comment|author|user|speaker|subreddit|community|post|link|meta(data)?|.*settings"
)
# The names under which a comment or a post may hold more records. A wrapper may under any.
NESTS = re.compile(
    r"data|_source|items|results|posts|submissions"
    r"|.*(children|comments|replies|responses|answers|messages|discussion|thread|tree).*",
    re.IGNORECASE,
)

_OF_COMMENT = re.compile(r"^(?:comments?|reply|cmt)(?=.)")
_OF_POST = re.compile(r"^(?:submission|thread|post)(?:metadata|data|info)?")
_OF_RECORD = re.compile(r"^(?:meta(?:data)?+|\w*settings)(?=.)")


@lru_cache(4096)
def plain(name: str) -> str:
    """Drop case and separators from a name, and call every post a post."""
    return _OF_POST.sub("post", _OF_RECORD.sub("", re.sub(r"[\W_]+", "", name.casefold()))) or name


_RANKED = {
    plain(name): (key, rank)
    for key, others in SPELLINGS.items()
    for rank, name in enumerate([key, *others.split()], 1)
}


def meaning(name: str) -> tuple[str, int] | None:
    """Find the key that a column holds, and its rank. The comment's own columns rank below 0."""
    if found := _ranked(plain(name)):
        return found
    if found := _ranked(plain(_OF_COMMENT.sub("", plain(name)))):
        return found[0], found[1] - len(_RANKED)
    return None


def _ranked(name: str) -> tuple[str, int] | None:
    return _RANKED.get(name) or _RANKED.get(name.removesuffix("utc"))


def key_of(name: str) -> str | None:
    found = meaning(name)
    return found and found[0]


def is_detail(name: str) -> bool:
    return _DETAILS.fullmatch(plain(name.rpartition(".")[2])) is not None
