"""Run the jobs on schedule, wait out what can be waited out, and stop when told."""

import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger
from filelock import FileLock, Timeout

from bot.config import Config
from bot.daemon import systemd
from bot.daemon.jobs import Jobs
from bot.daemon.retries import backoff
from bot.reddit.client import Outage, Reddit, Refusal
from bot.store import Store
from bot.store.faults import explained, is_damage, read_only
from models.errors import InputError
from models.loading import load_scorer

_GRACE = 2.0  # seconds that a job gets to finish in, once told to stop
_REFUSALS = 6  # in a row before a poll that has worked is given up on: Reddit's errors can lie
log = structlog.get_logger()


@dataclass
class _Job:
    name: str
    work: Callable[[], None]
    every: float
    at_start: bool = False
    polls: str | None = None  # the subreddit, if it is a poll: those feed the watchdog
    offline: bool = False  # needs no request, so no rate limit holds it up
    has_worked: bool = False
    failures: int = 0
    refusals: list[Refusal] = field(default_factory=list)  # the latest, since it last worked
    resume: float = 0.0

    @property
    def is_hopeless(self) -> bool:
        return len(self.refusals) >= (_REFUSALS if self.has_worked else 1)


class _Every(IntervalTrigger):  # type: ignore[misc]
    """Counts from now, so that a clock set years forward does not list every run in between."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + timedelta(seconds=self.interval_length)


def run(config: Config, subreddits: Sequence[str], dry_run: bool) -> None:
    """Run the daemon until SIGTERM or Ctrl-C, or raise what no restart would cure."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    reddit = Reddit(config.reddit)
    scorer = load_scorer(config.model_folders)
    path = Path(config.database).resolve()
    store = Store.open(path)
    try:
        with explained(path), FileLock(f"{path}.lock", timeout=0, mode=0o600):
            store.examine(path)
            jobs = Jobs(config, subreddits, dry_run, store, reddit, scorer)
            _Daemon(jobs, config.poll_interval(len(subreddits)), stop).serve()
    except Timeout:
        raise InputError(f"another hominem is already running on {path}") from None
    except PermissionError as error:
        raise read_only(path) from error


class _Daemon:
    def __init__(self, jobs: Jobs, poll: float, stop: threading.Event) -> None:
        self._stop = stop
        self._busy = threading.Lock()
        self._fatal: Exception | None = None
        self._paused_until = 0.0
        self._poll = poll
        self._send = _Job("send", jobs.send, poll)
        self._jobs = []
        for name in jobs.subreddits:
            self._jobs += [
                _Job(f"poll r/{name}", partial(jobs.poll, name), poll, at_start=True, polls=name),
                _Job(f"sweep r/{name}", partial(jobs.poll, name, sweep=True), 120 * poll),
                _Job(f"edits r/{name}", partial(jobs.read_edits, name), 12 * poll),
                _Job(f"mod log r/{name}", partial(jobs.read_log, name), 24 * poll, at_start=True),
                _Job(f"rights r/{name}", partial(jobs.check_rights, name), 720 * poll),
            ]
        self._jobs += [
            _Job("look_again", jobs.look_again, 12 * poll),
            _Job("expire", jobs.expire, 3600, at_start=True, offline=True),
        ]

    def serve(self) -> None:
        # One worker, since neither PRAW nor the database may be used by two threads at once.
        scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(1)},
            job_defaults={"misfire_grace_time": None, "coalesce": True},
            timezone=UTC,
        )
        for job in self._jobs:
            first = {"next_run_time": datetime.now(UTC)} if job.at_start else {}
            scheduler.add_job(self._turn, _Every(seconds=job.every, timezone=UTC), [job], **first)
        scheduler.start()
        while not self._stop.wait(self._poll):
            _catch_up(scheduler)
        systemd.notify("STOPPING=1")
        scheduler.shutdown(wait=False)
        if self._fatal:
            raise self._fatal
        finished = self._busy.acquire(timeout=_GRACE)
        log.info("stopped")
        if not finished:
            # A request or PRAW's sleep cannot be interrupted. Every write is a transaction.
            os._exit(0)
        self._busy.release()

    def _turn(self, job: _Job) -> None:
        with self._busy:
            healthy = self._run(job)
            if job.polls and healthy and not self._stop.is_set():
                systemd.notify("READY=1\nWATCHDOG=1")
                self._run(self._send)

    def _run(self, job: _Job) -> bool:
        """Run a job, and say whether it worked or waits for Reddit, which no restart would help."""
        now = time.monotonic()
        if self._stop.is_set() or now < job.resume:
            return False
        if now < self._paused_until and not job.offline:
            return True
        try:
            job.work()
        except Outage as outage:
            self._paused_until = time.monotonic() + (outage.pause or 0)
            self._back_off(job, str(outage))
        except Refusal as refusal:
            self._refused(job, refusal)
        except sqlite3.Error as error:
            if is_damage(error):
                self._give_up(error)
            else:
                self._back_off(job, f"database: {error}")
            return False
        except Exception:
            log.exception("job_failed", job=job.name)
            self._back_off(job, "unexpected error")
            return False
        else:
            if job.failures:
                log.info("recovered", job=job.name)
            job.has_worked, job.failures, job.refusals = True, 0, []
        return True

    def _refused(self, job: _Job, refusal: Refusal) -> None:
        """Try again later, unless no subreddit is left that can work."""
        job.refusals = [*job.refusals, refusal][-_REFUSALS:]
        polls = [one for one in self._jobs if one.polls]
        if all(one.is_hopeless for one in polls):
            problems = dict.fromkeys(str(one.refusals[-1]) for one in polls)
            self._give_up(Refusal("; ".join(problems)))
            return
        if job.polls and len(job.refusals) == 1:
            log.error("failing", subreddit=job.polls, problem=str(refusal))
        self._back_off(job, str(refusal))

    def _back_off(self, job: _Job, problem: str) -> None:
        job.failures += 1
        job.resume = time.monotonic() + backoff(self._poll, job.failures)
        log.warning("waiting", job=job.name, problem=problem, failures=job.failures)

    def _give_up(self, error: Exception) -> None:
        self._fatal = error
        self._stop.set()


def _catch_up(scheduler: BackgroundScheduler) -> None:
    """Run at once any job that a clock set back has pushed beyond its interval."""
    for job in scheduler.get_jobs():
        if job.next_run_time > (now := datetime.now(UTC)) + job.trigger.interval:
            job.modify(next_run_time=now)
