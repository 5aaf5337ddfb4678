"""Run the jobs on schedule, wait out what can be waited out, and stop when told."""

import sqlite3
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger

from bot.daemon import systemd
from bot.daemon.jobs import Jobs
from bot.daemon.retries import backoff
from bot.reddit.client import Outage, Refusal
from bot.store.faults import is_damage

_LASTING = 9  # polls that a subreddit must have missed before the team is told
_LONGEST_TICK = 5.0  # seconds between looks for news to tell, and for an order to reload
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
    worked: float = field(default_factory=time.monotonic)  # when it last did, or was made
    problem: str | None = None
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


class Schedule:
    def __init__(self, jobs: Jobs, poll: float, stop: threading.Event) -> None:
        self._stop = stop
        self._over = False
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

    def serve(self, tick: Callable[[Mapping[str, str | None]], bool]) -> None:
        """Work until told to stop, or until `tick`, which is given the problems, returns true."""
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
        try:
            while not self._stop.wait(min(self._poll, _LONGEST_TICK)):
                _catch_up(scheduler)
                if tick(self._problems()):
                    break
        finally:
            self._over = True
            scheduler.shutdown(wait=False)
        if self._fatal:
            raise self._fatal

    def finish(self) -> bool:
        """Give the last job a moment to end in, and say whether it did."""
        if is_idle := self._busy.acquire(timeout=_GRACE):
            self._busy.release()
        return is_idle

    @property
    def _is_ending(self) -> bool:
        return self._over or self._stop.is_set()

    def _problems(self) -> dict[str, str | None]:
        """Name each problem that has lasted, and give None for each subreddit that works."""
        long_ago = time.monotonic() - _LASTING * self._poll
        return {
            job.polls: job.problem
            for job in self._jobs
            if job.polls and (job.worked < long_ago if job.problem else job.has_worked)
        }

    def _turn(self, job: _Job) -> None:
        with self._busy:
            healthy = self._run(job)
            if job.polls and healthy and not self._is_ending:
                systemd.notify("READY=1\nWATCHDOG=1")
                self._run(self._send)

    def _run(self, job: _Job) -> bool:
        """Run a job, and say whether it worked or waits for Reddit, which no restart would help."""
        now = time.monotonic()
        if self._is_ending or now < job.resume:
            return False
        if now < self._paused_until and not job.offline:
            job.problem = job.problem or "Reddit has asked the bot to pause"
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
            job.worked, job.problem = time.monotonic(), None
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
        job.problem = problem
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
