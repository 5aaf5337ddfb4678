"""Links, and whole threads through real PRAW."""

import pytest

from bot.comment import Post
from bot.config import Account
from bot.reddit.client import Reddit, Refusal
from bot.reddit.links import is_link, parse_link
from bot.reddit.threads import read_thread
from models.errors import InputError
from tests.standin import Fault


@pytest.mark.parametrize(
    ("url", "ids"),
    [
        ("https://www.reddit.com/r/changemyview/comments/abc12/a_title/", ("abc12", None)),
        (
            "https://old.reddit.com/r/cmv/comments/abc12/a_title/def34/?context=3",
            ("abc12", "def34"),
        ),
        ("https://www.reddit.com/r/cmv/comments/abc12/comment/def34?utm=a/b/c", ("abc12", "def34")),
        ("https://www.reddit.com/r/cmv/comments/abc12/?next=/b/c", ("abc12", None)),
        (" reddit.com/comments/ABC12/_/DEF34#top\n", ("abc12", "def34")),
        ("/r/changemyview/comments/abc12/t%C3%AEtle/def34/", ("abc12", "def34")),
        ("https://redd.it/abc12", ("abc12", None)),
        ("https://www.reddit.com/r/cmv/comments/abc12.json", ("abc12", None)),
        ("https://www.reddit.com/r/cmv/comments/abc12/a_title.json", ("abc12", None)),
        ("https://www.reddit.com/r/cmv/comments/abc12/a_title/def34.json?a=b", ("abc12", "def34")),
        ("https://www.reddit.com/r/cmv/comments/abc12/a_title/def34/.json", ("abc12", "def34")),
    ],
)
def test_links_are_read_as_people_paste_them(url, ids):
    """From the app, old Reddit, a report's log line or the API."""
    assert is_link(url)
    assert parse_link(url)[:2] == ids


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://www.reddit.com/r/changemyview/s/AbCdEf", "share link"),
        ("https://www.reddit.com/r/changemyview/", "lacks /comments/ID"),
        ("https://www.reddit.com/comments/../api/v1/me", "lacks /comments/ID"),
    ],
)
def test_a_link_without_ids_is_refused_with_the_cause(url, cause):
    """Nothing of it but ids may reach a request."""
    with pytest.raises(InputError, match=cause):
        parse_link(url)


def test_a_thread_comes_whole(reddit):
    """With what stands behind "load more comments" and "continue this thread", and no write."""
    url = reddit.submit("A title")
    names = [reddit.post(f"Point {n}.") for n in range(130)]
    for _ in range(25):
        names.append(reddit.post("Deeper.", parent=names[-1]))
    names += [reddit.post("Wider.", parent=names[-1]) for _ in range(30)]
    reddit.post("Elsewhere.", link_id="t3_other")
    client = Reddit(Account(**reddit.account(login=False)))
    post, *comments = read_thread(client, url, pytest.fail)
    assert post == Post("post", "A title", "changemyview", "user_post")
    assert sorted(comment.id for comment in comments) == names
    assert reddit.writes() == []
    with pytest.raises(Refusal, match="the thread nosuch"):
        read_thread(client, url.replace("/post/", "/nosuch/"), pytest.fail)


@pytest.mark.parametrize(
    "fault", [Fault(403), Fault(429), Fault(200, body=b'{"json": {"errors": [["NO", "no", ""]]}}')]
)
def test_a_refused_fold_loses_only_its_own_comments(reddit, fault):
    """The calls after it are still made, and the loss is named."""
    url = reddit.submit("A title")
    names = [reddit.post(f"Point {n}.") for n in range(130)]
    faults, problems = [fault], []
    reddit.fault = lambda _, path: faults.pop() if faults and "morechildren" in path else None
    _, *comments = read_thread(Reddit(Account(**reddit.account())), url, problems.append)
    assert sorted(comment.id for comment in comments) == names[:20] + names[120:]
    assert [problem.split(":")[0] for problem in problems] == ["some folded comments are missing"]
