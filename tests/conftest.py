import msgspec
import pytest
from hypothesis import settings
from prawcore.sessions import RetryStrategy

from bot.config import Config
from bot.follower import Follower
from bot.reddit import Reddit
from bot.store import Store
from models.scorer import Scorer
from tests.process import rows
from tests.standin import StandIn

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def scorer():
    return Scorer()


@pytest.fixture
def reddit():
    with StandIn() as standin:
        yield standin


class Bot:
    """The daemon's jobs over real PRAW, SQLite and weights, run by hand on a clock of our own."""

    def __init__(self, reddit, folder, scorer):
        self.reddit, self.folder, self.scorer = reddit, folder, scorer
        self.now = 1_800_000_000.0
        reddit.clock = lambda: self.now

    def start(self, follow=None, login=True, **settings):
        table = {"subreddits": ["changemyview"], "dry_run": False} | settings
        config = msgspec.convert(table | {"reddit": self.reddit.account(login=login)}, Config)
        self.store = Store.open(self.folder / "hominem.db")
        self.jobs = Follower(
            config,
            follow or config.subreddits,
            False,
            self.store,
            Reddit(config.reddit),
            self.scorer,
            self.reddit.clock,
        )
        self.jobs.check_rights()
        return self

    def poll(self, after=5):
        self.now += after
        for subreddit in self.jobs.subreddits:
            self.jobs.poll(subreddit)
        self.jobs.send()

    def whys(self):
        return dict(rows(self.folder, "SELECT id, why FROM comments WHERE why IS NOT NULL"))

    def reports(self):
        found = rows(self.folder, "SELECT id, status, note FROM reports ORDER BY id")
        return {name: f"{status}: {note}" if note else status for name, status, note in found}


@pytest.fixture
def bot(reddit, tmp_path, scorer, monkeypatch):
    monkeypatch.setattr(RetryStrategy, "sleep", lambda self: None)
    return Bot(reddit, tmp_path, scorer)
