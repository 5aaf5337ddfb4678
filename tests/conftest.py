import json

import msgspec
import pytest
from hypothesis import settings
from prawcore.sessions import RetryStrategy
from typer.testing import CliRunner

from bot.cli import app
from bot.comment import DAY
from bot.config import Config
from bot.daemon.jobs import Jobs
from bot.reddit.client import Reddit
from bot.reddit.clock import Clock
from bot.store import Store
from models.serving.scorer import Scorer
from tests.process import rows, write_config
from tests.receiver import Receiver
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


@pytest.fixture
def chat():
    with Receiver() as receiver:
        yield receiver


class Bot:
    """Runs the daemon's jobs by hand, over real PRAW, SQLite and weights, on a clock of its own."""

    def __init__(self, reddit, folder, scorer):
        self.reddit, self.folder, self.scorer = reddit, folder, scorer
        self.now = 1_800_000_000.0
        reddit.clock = lambda: self.now

    def start(self, follow=None, login=True, **settings):
        table = {"subreddits": ["changemyview"], "dry_run": False} | settings
        table["database"] = str(self.folder / "hominem.db")
        config = msgspec.convert(table | {"reddit": self.reddit.account(login=login)}, Config)
        self.config = config
        self.store = Store.open(self.folder / "hominem.db")
        self.jobs = Jobs(
            config,
            follow or config.subreddits,
            False,
            self.store,
            Reddit(config.reddit, Clock(timer=self.reddit.clock)),
            self.scorer,
        )
        for subreddit in self.jobs.subreddits:
            self.jobs.check_rights(subreddit)
        return self

    def poll(self, after=5):
        self.now += after
        for subreddit in self.jobs.subreddits:
            self.jobs.poll(subreddit)
        self.jobs.send()

    def hear(self, after=60):
        """Read the mod log and the newest notices."""
        self.poll(after)
        for subreddit in self.jobs.subreddits:
            self.jobs.read_log(subreddit)

    def look(self, after=60):
        """Do the jobs that come every minute, and then poll."""
        self.now += after
        for subreddit in self.jobs.subreddits:
            self.jobs.read_edits(subreddit)
        self.jobs.look_again()
        self.poll()

    def status(self, **settings):
        """Give what `status --json` says of each subreddit."""
        shown = json.loads(self.command("status", "--json", **settings).stdout)
        return {one["name"]: one for one in shown["subreddits"]}

    def days_pass(self, days):
        for _ in range(days):
            self.poll(DAY)
            self.jobs.look_again()
            self.jobs.expire()

    def on_disk(self, text):
        return any(text.encode() in path.read_bytes() for path in self.folder.glob("hominem.db*"))

    def command(self, *arguments, input=None, **settings):
        """Run `hominem` in this process, with a config beside the database."""
        config = write_config(self.folder, self.reddit.account(), **settings)
        arguments = [*map(str, arguments), "--config", str(config)]
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)

    def whys(self):
        return dict(rows(self.folder, "SELECT id, why FROM comments WHERE why IS NOT NULL"))

    def reports(self):
        found = rows(self.folder, "SELECT id, status, note FROM reports ORDER BY id")
        return {name: f"{status}: {note}" if note else status for name, status, note in found}


@pytest.fixture
def bot(reddit, tmp_path, scorer, monkeypatch):
    monkeypatch.setattr(RetryStrategy, "sleep", lambda self: None)
    return Bot(reddit, tmp_path, scorer)
