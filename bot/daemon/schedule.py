"""Run the jobs on schedule, wait out what can be waited out, and stop when told."""

import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout

from bot.config import Config
from bot.daemon import systemd
from bot.daemon.jobs import Jobs
from bot.reddit.client import Outage, Reddit, Refusal
from bot.store import Store
from models.errors import InputError
from models.loading import load_scorer

_GRACE = 2.0  # seconds that a job gets to finish in, once told to stop
_LONGEST_WAIT = 120  # seconds
_REFUSALS = 6  # in a row before a poll that has worked gives up: Reddit's errors can lie
log = structlog.get_logger()


@dataclass
class _Job:
    name: str
    work: Callable[[], None]
    every: float
    at_start: bool = False
    essential: bool = False  # a poll: the daemon ends if it is refused, and it feeds the watchdog
    offline: bool = False  # needs no request, so no rate limit holds it up
    has_worked: bool = False
    failures: int = 0
    refusals: int = 0
    resume: float = 0.0


def run(config: Config, subreddits: Sequence[str], dry_run: bool) -> None:
    """Until SIGTERM or Ctrl-C. Raises what no restart would cure."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    reddit = Reddit(config.reddit)
    scorer = load_scorer(config.model_folders)
    path = Path(config.database).resolve()
    store = Store.open(path)
    try:
        with FileLock(f"{path}.lock", timeout=0, mode=0o600):
            jobs = Jobs(config, subreddits, dry_run, store, reddit, scorer)
            _Daemon(jobs, config.poll_interval(len(subreddits)), stop).serve()
    except Timeout:
        raise InputError(f"another hominem is already running on {path}") from None


class _Daemon:
    def __init__(self, jobs: Jobs, poll: float, stop: threading.Event) -> None:
        self._stop = stop
        self._busy = threading.Lock()
        self._fatal: Refusal | None = None
        self._paused_until = 0.0
        self._poll = poll
        self._send = _Job("send", jobs.send, poll)
        self._jobs = [
            _Job("look_again", jobs.look_again, 12 * poll),
            _Job("check_rights", jobs.check_rights, 720 * poll),
            _Job("expire", jobs.expire, 3600, at_start=True, offline=True),
        ]
        for name in jobs.subreddits:
            self._jobs += [
                _Job(
                    f"poll r/{name}",
                    partial(jobs.poll, name),
                    poll,
                    at_start=True,
                    essential=True,
                ),
                _Job(f"sweep r/{name}", partial(jobs.poll, name, sweep=True), 120 * poll),
                _Job(f"edits r/{name}", partial(jobs.read_edits, name), 12 * poll),
                _Job(f"mod log r/{name}", partial(jobs.read_log, name), 24 * poll, at_start=True),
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
            scheduler.add_job(self._turn, "interval", [job], seconds=job.every, **first)
        scheduler.start()
        self._stop.wait()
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
            if job.essential and healthy and not self._stop.is_set():
                systemd.notify("READY=1\nWATCHDOG=1")
                self._run(self._send)

    def _run(self, job: _Job) -> bool:
        """Whether the job did its work or is waiting for Reddit, which no restart would help."""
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
            job.refusals += 1
            if job.essential and (not job.has_worked or job.refusals >= _REFUSALS):
                self._fatal = refusal
                self._stop.set()
            else:
                self._back_off(job, str(refusal))
        except sqlite3.OperationalError as error:
            self._back_off(job, f"database: {error}")
            return False
        except Exception:
            log.exception("job_failed", job=job.name)
            self._back_off(job, "unexpected error")
            return False
        else:
            if job.failures:
                log.info("recovered", job=job.name)
            job.has_worked, job.failures, job.refusals = True, 0, 0
        return True

    def _back_off(self, job: _Job, problem: str) -> None:
        wait = min(self._poll * (2 ** min(job.failures, 5) - 0.5), _LONGEST_WAIT)
        job.failures += 1
        job.resume = time.monotonic() + wait
        log.warning("waiting", job=job.name, problem=problem, failures=job.failures)
