"""The client tells an outage, which passes, from a refusal, which a person has to fix."""

import msgspec
import pytest

from bot.config import Account
from bot.reddit.client import Outage, Reddit, Refusal
from tests.standin import BLOCKED, Fault

pytestmark = pytest.mark.usefixtures("bot")  # for retries that do not sleep


def client(reddit, **settings):
    return Reddit(msgspec.convert(reddit.account() | settings, Account))


@pytest.mark.parametrize("where", ["/api/v1/access_token", "/api/info"])
@pytest.mark.parametrize(
    "fault",
    [
        BLOCKED,
        Fault(403, body=b""),
        Fault(404, body=b"<html>\xff"),
        Fault(200, body=b"<html>busy</html>"),
        Fault(200, body=b"{}"),
        Fault(200, body=b"[]"),
    ],
)
def test_an_answer_that_is_not_the_apis_is_an_outage(reddit, where, fault):
    """It blames neither the credentials nor the subreddit, and the client works again after it."""
    name, asking = reddit.post("Hello."), client(reddit)
    reddit.fault = lambda _, path: fault if path == where else None
    with pytest.raises(Outage):
        asking.fetch([name])
    reddit.fault = lambda *_: None
    assert len(asking.fetch([name])) == 1


def test_a_lasting_401_is_a_refused_login(reddit):
    """Reddit sends some without the header that PRAW looks for."""
    reddit.fault = lambda _, path: Fault(401) if path == "/api/info" else None
    with pytest.raises(Refusal, match="does not accept the login"):
        client(reddit).fetch(["any"])


def test_a_key_error_is_not_taken_for_a_wrong_password(reddit, monkeypatch):
    """A fault in the code must show as one."""
    monkeypatch.setattr("praw.Reddit.request", lambda *_, **__: {}["missing"])
    with pytest.raises(KeyError):
        client(reddit).fetch(["any"])


def test_the_configs_timeout_ends_the_wait_for_an_answer(reddit):
    """An answer that PRAW's own 16 seconds would have waited for is given up on."""
    late = Fault(200, delay=5, body=b'{"json": {"errors": []}}')
    reddit.fault = lambda _, path: late if path == "/api/report" else None
    with pytest.raises(Outage, match="did not answer"):
        client(reddit, timeout=1).report("any", "A reason.")
