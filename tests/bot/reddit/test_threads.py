"""Links, and whole threads through real PRAW."""

import pytest

from bot.comment import Post
from bot.config import Account
from bot.reddit.client import Reddit, Refusal
from bot.reddit.links import is_link, parse_link
from bot.reddit.threads import read_thread
from models.errors import InputError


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
    ],
)
def test_links_are_read_as_people_paste_them(url, ids):
    """From the app, old Reddit, a report's log line or the API."""
    assert is_link(url)
    assert parse_link(url) == ids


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
    post, *comments = read_thread(client, url)
    assert post == Post("post", "A title", "changemyview", "user_post")
    assert sorted(comment.id for comment in comments) == names
    assert reddit.writes() == []
    with pytest.raises(Refusal, match="the thread nosuch"):
        read_thread(client, url.replace("/post/", "/nosuch/"))
