"""Run the daemon from start to stop, and tell the team of any fault that ends it."""

import os
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import structlog
from filelock import FileLock, Timeout

from bot.config import Config
from bot.daemon import systemd
from bot.daemon.jobs import Jobs
from bot.daemon.memory import allocate_sparingly
from bot.daemon.notifying.channels import open_channels
from bot.daemon.notifying.notifier import Notifier
from bot.daemon.reloading import Reloader
from bot.daemon.schedule import Schedule
from bot.reddit.client import Reddit
from bot.reddit.clock import Clock
from bot.store import Store
from bot.store.faults import explained, read_only
from models.errors import InputError
from models.loading import load_scorer

log = structlog.get_logger()


class _AlreadyRunning(InputError):
    """Another daemon has the database, so the bot is not stopping and the team is not told."""


def run(config: Config, subreddits: tuple[str, ...], dry_run: bool) -> None:
    """Run until SIGTERM or Ctrl-C, or raise what no restart would cure. SIGHUP reloads."""
    allocate_sparingly()
    stop, clock = threading.Event(), Clock()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    reloader = Reloader(stop)
    notifier = Notifier(config, open_channels(config, subreddits), clock.now)

    def tick(problems: Mapping[str, str | None]) -> bool:
        notifier.tick(problems)
        return reloader.has_good_config()

    with _telling_of_faults(notifier), closing(reloader):
        reddit = Reddit(config.reddit, clock)
        scorer = load_scorer(config.model_folders)
        with _own_store(Path(config.database).resolve()) as store:
            jobs = Jobs(config, subreddits, dry_run, store, reddit, scorer)
            schedule = Schedule(jobs, config.poll_interval(len(subreddits)), stop)
            schedule.serve(tick)
            is_idle = schedule.finish()
            notifier.stop()
            if not stop.is_set():
                reloader.start_afresh()
            systemd.notify("STOPPING=1")
            log.info("stopped")
    if not is_idle:
        # A request or PRAW's sleep cannot be interrupted. Every write is a transaction.
        os._exit(0)


@contextmanager
def _own_store(path: Path) -> Iterator[Store]:
    """Open and examine the database, and keep any other daemon from using it."""
    store = Store.open(path)
    try:
        with explained(path), FileLock(f"{path}.lock", timeout=0, mode=0o600):
            store.examine(path)
            yield store
    except Timeout:
        raise _AlreadyRunning(f"another hominem is already running on {path}") from None
    except PermissionError as error:
        raise read_only(path) from error


@contextmanager
def _telling_of_faults(notifier: Notifier) -> Iterator[None]:
    """Tell the team of any error that ends the daemon. An unforeseen one is only named."""
    try:
        yield
    except _AlreadyRunning:
        raise
    except Exception as error:
        known = isinstance(error, InputError)
        notifier.stop(str(error) if known else f"It met a {type(error).__name__}: see the log.")
        raise
