"""One model-written exchange, in the shapes that public exporters and people's scripts give it."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from bot.archive.selection import select
from bot.archive.stream import LONGEST_LINE
from tests.archives import by_column, lines, rows_of, spooled, table, workbook

TITLE = "Ferries should run all night"
THREAD = "https://www.reddit.com/r/Boats/comments/fy7pq/ferries/"
TEXTS = ["The last one leaves too early.", "Who would crew them?", "Pay, and people will come."]
TURNS = [
    SimpleNamespace(
        at=at,
        id=name,
        above=above,
        parent=f"t1_{above}" if above else "t3_fy7pq",
        text=TEXTS[at],
        who=who,
        unix=(unix := 1_710_504_000 + 600 * at),
        time=datetime.fromtimestamp(unix, UTC),
        link=f"{THREAD}{name}/",
    )
    for at, (name, above, who) in enumerate(
        [("kq1aa", None, "gull"), ("kq2bb", "kq1aa", "tern"), ("kq3cc", "kq2bb", "gull")]
    )
]


def each(record):
    return [record(turn) for turn in TURNS]


def nested(record, key="replies"):
    replies = []
    for turn in reversed(TURNS):
        replies = [record(turn) | {key: replies}]
    return replies


def document(value):
    return json.dumps(value, indent=2, sort_keys=True)


def reddits(t):
    return {
        "id": t.id, "author": t.who, "body": t.text, "parent_id": t.parent, "link_id": "t3_fy7pq",
        "subreddit": "Boats", "created_utc": t.unix,
    }  # fmt: skip


def scraped(t):
    time = f"{t.time:%m-%d-%Y %H:%M:%S}"
    return reddits(t) | {"author": f"u/{t.who}", "created_utc": time, "subreddit": None}


POST = {"id": "fy7pq", "title": TITLE, "author": "skua"}
# Each export, and what it does not tell.
# fmt: off
EXPORTS = {
    "Reddit's data request": (table(each(lambda t: {
        "id": t.id, "permalink": t.link, "date": f"{t.time:%F %T} UTC", "ip": "",
        "subreddit": "Boats", "link": THREAD, "parent": t.above, "body": t.text,
    })), "author title"),
    "PRAW, with authors for parents": (table(each(lambda t: {
        "comment_id": t.id, "comment_author_id": f"id_{t.who}", "comment_author_name": t.who,
        "comment_parent_id": t.above and "id_gull", "comment_replies": 1,
        "comment_posted_time": float(t.unix), "comment_body": t.text, "post_id": "fy7pq",
        "post_title": TITLE, "post_url": THREAD, "post_subreddit": "Boats",
    })), "parent"),
    "PRAW, with the post only as a parent": (document(each(lambda t: {
        "subreddit": "Boats", "post_title": TITLE, "post_body": "", "parent_comment_id": t.parent,
        "comment_id": t.id, "author": t.who, "body": t.text,
    })), "created"),
    "PRAW, joined to its post": (table(each(lambda t: {
        "": t.at, **POST, "selftext": "Why not?", "num_comments": 3, "created_utc": 1.6e9,
        "url": THREAD, "Comment ID": t.id, "Comment Author": t.who, "Comment Body": t.text,
        "Comment Parent ID": t.parent, "Comment Date (UTC)": f"{t.time:%d/%m/%Y %H:%M}",
    })), ""),
    "PRAW, with a list of texts": (
        document([POST | {"url": THREAD, "body": "Why not?", "comments": TEXTS}]),
        "id parent author created",
    ),
    "PRAW, with that list in a cell": (
        table([POST | {"subreddit": "Boats", "selftext": "Why not?", "comments": TEXTS}]),
        "id parent author created",
    ),
    "bare texts": (document(TEXTS), "id parent author created submission subreddit title"),
    "a database's dump": (lines(each(lambda t: {"_id": {"$oid": "65f"}} | reddits(t))), "title"),
    "PushshiftDumps": (table(each(lambda t: {
        "author": f"u/{t.who}", "score": 1, "created": f"{t.time:%F %H:%M}", "link": t.link,
        "body": t.text,
    })), "parent title"),
    "an old dump": (lines(each(lambda t: reddits(t) | {
        "parent_id": t.above and int(t.above, 36),
    })), "title"),
    "BigQuery": (table(each(lambda t: reddits(t) | {
        "created_utc": f"{t.time:%F %T.%f} UTC", "name": "", "distinguished": "",
    })), "title"),
    "RedditExtractoR": (table(each(lambda t: {
        "": t.at + 1, "url": THREAD, "author": t.who, "date": f"{t.time:%F}", "timestamp": t.unix,
        "golds": 0, "comment": t.text, "comment_id": "_".join("1" * (t.at + 1)),
    })), "id title"),
    "RedditExtractoR 2": (table(each(lambda t: {
        "id": t.at + 1, "structure": "_".join("1" * (t.at + 1)), "post_date": "14-03-24",
        "comm_date": f"{t.time:%d-%m-%y %H:%M}", "num_comments": 3, "subreddit": "Boats",
        "author": "skua", "user": t.who, "comment": t.text, "title": TITLE, "post_text": "Why?",
        "link": "https://example.org/", "URL": THREAD,
    })), "id"),
    "URS, a live stream": (document({"livestream_settings": {"duration": 1}, "data": each(
        lambda t: scraped(t) | {"submission": POST | {"subreddit": {"display_name": "Boats"}}}
    )}), ""),
    "URS, a thread": (document({"scrape_settings": {"url": THREAD}, "data": {
        "submission_metadata": {"title": TITLE, "author": "u/skua", "selftext": "Why not?"},
        "comments": nested(scraped),
    }}), ""),
    "URS, a user": (document({"data": {
        "information": {"id": "u1", "name": "u/gull"},
        "interactions": {"comments": each(scraped), "top": each(scraped)[:1], "hidden": ["No"]},
    }}), "subreddit title"),
    "Apify": (lines([[
        {"id": "t5_x", "title": "Boats", "url": "/r/Boats/", "dataType": "community"},
        {"id": "t3_fy7pq", "title": TITLE, "body": "Why not?", "dataType": "post"},
        *each(lambda t: {
            "id": f"t1_{t.id}", "parsedId": t.id, "url": t.link, "parentId": t.parent,
            "username": t.who, "communityName": "r/Boats", "body": t.text, "dataType": "comment",
            "createdAt": f"{t.time:%FT%T}.000Z", "scrapedAt": "2025-01-01T00:00:00Z",
        }),
    ]]), ""),
    "Communalytic": (table([POST | {"text": "Why not?", "type": "Submission"}, *each(lambda t: {
        "id": t.id, "author": t.who, "text": t.text, "type": "Reply" if t.above else "Comment",
        "date": f"{t.time:%F %T}", "comment_on": "fy7pq", "reply_to": t.above, "subreddit": "Boats",
    })]), ""),
    "BDFR": (document(POST | {"selftext": "Why not?", "permalink": THREAD[22:], "comments": nested(
        lambda t: {"id": t.id, "author": t.who, "body": t.text, "created_utc": t.unix}
    )}), ""),
    "a scraper without ids": (document({"subreddit": "r/Boats", "posts": [{
        "title": TITLE, "body": "Why not?",
        "comments": nested(lambda t: {"user": {"name": t.who}, "text": t.text}, "children"),
    }]}), "id submission created"),
    "records under their ids": (document({
        t.id: {key: value for key, value in reddits(t).items() if key != "id"} for t in TURNS
    }), "title"),
    "Kaggle, with posts among the rows": (table([
        {"title": "Elsewhere", "id": "zx9", "url": "", "comms_num": 0, "body": "A post's text"},
        *each(lambda t: {"title": "Comment", "id": t.id, "body": t.text, "timestamp": t.unix}),
    ]), "parent author submission subreddit title"),
    "Kaggle, with dotted names": (table(each(lambda t: {
        "type": "comment", "id": t.id, "subreddit.id": "2qh", "subreddit.name": "boats",
        "created_utc": t.unix, "permalink": t.link, "body": t.text, "sentiment": 0.1,
    })), "parent author title"),
    "Kaggle, with the text as selftext": (table(each(lambda t: {
        "comment_id": t.id, "self_text": t.text, "subreddit": "Boats", "created_time": t.time,
        "post_id": "fy7pq", "author_name": t.who, "post_self_text": "Why?", "post_title": TITLE,
        "user_account_created_time": "2020-01-01", "post_created_time": "2024-01-01",
    })), "parent"),
    "pandas, by column": (lines([by_column(each(reddits))]), "title"),
    "pandas, split": (lines([{
        "columns": rows_of(each(reddits))[0], "index": [0, 1, 2],
        "data": rows_of(each(reddits))[1:],
    }]), "title"),
    "pandas, through json.dump": (
        document(each(lambda t: reddits(t) | {"edited": float("nan")})), "title"
    ),
    "a list for each column": (
        document({key: [one[key] for one in each(reddits)] for key in reddits(TURNS[0])}), "title"
    ),
    "a workbook": (workbook(
        rows_of([POST]), rows_of(each(lambda t: reddits(t) | {"created_utc": t.time}))
    ), ""),
    "a spreadsheet, with the day and the hour apart": (table(each(lambda t: {
        "No.": t.at + 1, "User Name": f"/u/{t.who}", "Date": f"{t.time:%m/%d/%y}",
        "Time": f"{t.time:%I:%M %p}", "Comment": t.text, "Link": t.link, "Thread Title": TITLE,
    }), ";") + b"Total;;;;3;;\r\n", "parent"),
    "a student's scrape": (table(each(lambda t: {
        "Data_type": "Comment", "Score": 3, "Content": t.text, "Token_count": 7,
    })), "id parent author created submission subreddit title"),
}
# fmt: on


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_all_that_it_tells(tmp_path, name):
    """It gives nothing that it does not, and no post is taken for a comment."""
    data, lacks = EXPORTS[name]
    spool = spooled(tmp_path, data)
    assert spool.findings.complaints == []
    comments = sorted(spool.all_comments(), key=lambda one: TEXTS.index(one.body))
    places = {one.id: at for at, one in enumerate(comments)}
    titles = {one.id: one.text for one in spool.all_titles()}
    for one, turn in zip(comments, TURNS, strict=True):
        facts = {
            "id": (one.id, turn.id),
            "parent": (places.get(one.parent), turn.at - 1 if turn.at else None),
            "author": (one.author, turn.who),
            "created": (one.created, turn.unix),
            "submission": (one.url and one.submission, "fy7pq"),
            "subreddit": (one.subreddit, "boats"),
            "title": (titles.get(one.submission), TITLE),
        }
        for fact, (found, told) in facts.items():
            if fact not in lacks.split():
                assert found == told, fact
            elif fact != "id":
                assert found is None, fact


@pytest.mark.parametrize("name", [name for name in EXPORTS if "subreddit" not in EXPORTS[name][1]])
def test_a_subreddit_is_found_however_it_is_told(tmp_path, name):
    """`--subreddit` keeps its comments, and says so if it leaves none."""
    for asked, count in (("boats", 3), ("trains", 0)):
        spool = spooled(tmp_path, EXPORTS[name][0], selection=select([asked], None, None))
        assert spool.coverage().comments == count
    assert spool.findings.left_nothing.startswith("--subreddit trains leaves nothing")


def test_lines_that_name_their_subreddit_only_in_a_link_are_not_passed_over(tmp_path):
    """A dump's lines are skipped unparsed, which must not happen to these."""
    data = lines(each(lambda t: {"permalink": t.link, "body": t.text}))
    assert spooled(tmp_path, data, selection=select(["boats"], None, None)).coverage().comments == 3


@pytest.mark.parametrize("indent", [None, 1])
def test_a_wrapper_of_any_size_tells_its_comments_of_their_post(tmp_path, indent):
    """It is read in parts, with no comment lost or read twice."""
    comments = [{"body": f"{n} " + "x, " * 3000} for n in range(LONGEST_LINE // 8000)]
    data = json.dumps({"post": POST, "found": {"comments": comments}}, indent=indent)
    spool = spooled(tmp_path, data)
    assert [one.body for one in spool.all_comments()] == [one["body"] for one in comments]
    assert ({one.submission for one in spool.all_comments()}, spool.problems) == ({"fy7pq"}, 0)


def test_a_comment_is_never_its_own_ancestor(tmp_path):
    """Otherwise it would be scored as an exchange with itself."""
    parents = {"a1": "a1", "b1": "b2", "b2": "b1"}
    data = lines({"id": name, "text": "Hi", "reply-to": above} for name, above in parents.items())
    found = {one.id: one.parent for one in spooled(tmp_path, data).all_comments()}
    assert not any(found.get(above) for above in found.values())


def test_a_blocked_users_comment_has_no_text(tmp_path):
    """Reddit shows a placeholder for it."""
    [comment] = spooled(tmp_path, "id,author,body\na1,None,[unavailable]").all_comments()
    assert (comment.has_text, comment.author) == (False, None)


def test_a_derailed_conversation_ends_in_an_attack(tmp_path):
    """ConvoKit says so of the conversation, in another file than its comments."""
    outcomes = {"a0": True, "b0": False}
    (tmp_path / "conversations.json").write_text(
        json.dumps({root: {"meta": {"has_removed_comment": one}} for root, one in outcomes.items()})
    )
    utterances = [
        {"id": f"{root[0]}{n}", "root": root, "text": "Hi", "reply-to": n and f"{root[0]}{n - 1}"}
        for root in outcomes
        for n in (2, 0, 1)
    ]
    spool = spooled(tmp_path, lines(utterances), tmp_path / "conversations.json")
    labels = {one.id: one.label for one in spool.all_comments()}
    assert labels == dict.fromkeys(["a0", "a1", "b0", "b1", "b2"], "other") | {"a2": "attack"}
