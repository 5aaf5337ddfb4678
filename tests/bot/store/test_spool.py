"""Which records are one comment, and what the spool says that it holds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.archive.selection import select
from tests.archives import lines, spooled, table

ONE = {"id": "1", "body": "Aye", "link_id": "p1", "author": "gull", "created_utc": 1_700_000_007}


@pytest.mark.parametrize(
    ("other", "count"),
    [
        (ONE | {"link_id": "p2"}, 2),
        (ONE | {"author": "tern"}, 2),
        (ONE | {"created_utc": 1_700_000_008}, 2),
        ({"id": "1", "body": "Nay"}, 2),
        (ONE | {"body": "Aye, edited early"}, 1),
        ({"id": "1", "body": "Aye, edited", "edited": True}, 1),
        (ONE | {"body": "[deleted]", "author": "[deleted]"}, 1),
        (ONE | {"author": "u/Gull", "created_utc": "2023-11-14 22:13"}, 1),
        ({"id": "1", "body": "Aye", "post_title": "Ferries"}, 1),
    ],
)
def test_records_with_one_id_are_one_comment_only_if_nothing_says_otherwise(tmp_path, other, count):
    """That holds in either order, and however often each comes."""
    for things in ([ONE, other], [other, ONE]):
        assert len(spooled(tmp_path, lines(things * 2)).all_comments()) == count


def test_rows_that_repeat_their_posts_id_are_different_comments(tmp_path):
    """They also have its author and time, so they would pass for edits."""
    rows = [ONE | {"title": "Ferries", "comment": text} for text in ("Aye", "Nay", "Maybe")]
    found = [one.body for one in spooled(tmp_path, table(rows)).all_comments()]
    assert found == ["Aye", "Nay", "Maybe"]


@settings(max_examples=30)
@given(
    trees=st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=5), min_size=2, max_size=4),
    by_file=st.booleans(),
    chance=st.randoms(use_true_random=False),
)
def test_ids_may_restart_in_each_thread_or_file(tmp_path_factory, trees, by_file, chance):
    """No comment is lost, and each reply finds its own parent, in any order of the rows."""
    threads = [
        [
            {"id": at, "body": f"{post} {at}", "parent_id": pick % at or None}
            | ({} if by_file else {"post_id": post})
            for at, pick in enumerate(tree, 1)
        ]
        for post, tree in enumerate(trees, 1)
    ]
    rows = [row for thread in threads for row in thread]
    files = [chance.sample(some, len(some)) for some in (threads if by_file else [rows])]
    comments = spooled(tmp_path_factory.mktemp("ids"), *map(table, files)).all_comments()
    bodies = {one.id: one.body for one in comments}
    assert {one.body: bodies.get(one.parent) for one in comments} == {
        row["body"]: row["parent_id"] and f"{row['body'][0]} {row['parent_id']}" for row in rows
    }


def test_what_is_missing_is_said_with_its_cost_and_the_unused_columns(tmp_path):
    """A parent that names no comment counts as none."""
    rows = [ONE | {"parent": "id_tern", "Board": "boats"}, {"id": "2", "body": "Nay"}]
    assert spooled(tmp_path, table(rows)).findings.notes == [
        "Of 2 comments, 0 had a parent in the archive, 1 an author, 1 a time and 0 a subreddit.",
        "With no parents, there are no reply chains, no risk scores and no early warnings."
        " The parents given, such as 'id_tern', are no comments here.",
        "With no subreddits, --subreddit and a subreddit's own settings do not apply.",
        "Columns not used: Board. To use one, name it as in --column parent_id=NAME.",
    ]


@pytest.mark.parametrize(
    ("things", "asked", "cause"),
    [
        ([ONE], (["boats"], None, None), "comments that name no subreddit: 1"),
        ([ONE | {"subreddit": "boats"}], (["boats"], None, "2020-01-01"), "--until leaves nothing"),
        ([ONE | {"subreddit": "boats"}], (["boats"], "2025-01-01", None), "--since leaves nothing"),
        (
            [ONE | {"subreddit": "cars"}],
            (["boats"], "2025-01-01", None),
            "--subreddit boats",
        ),
        ([{"id": "p", "title": "Ferries"}], (None, None, None), "no comments, only posts (1)"),
    ],
)
def test_an_empty_selection_names_its_cause(tmp_path, things, asked, cause):
    """Of several filters, it is the one to blame."""
    assert cause in spooled(tmp_path, lines(things), selection=select(*asked)).findings.left_nothing
