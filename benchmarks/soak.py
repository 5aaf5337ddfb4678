"""Run the real daemon against the stand-in: killed and failed, left alone, or at a real pace."""

import gzip
import json
import random
import statistics
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from rich import print

from benchmarks import troubles
from benchmarks.inputs import (
    SECONDS_APART,
    Thing,
    in_threads,
    real_bodies,
    write_archive,
    written_bodies,
)
from models.data import behaviour
from tests.process import Daemon, hominem, rows, until, write_config
from tests.standin import BLOCKED, Fault, StandIn

app = typer.Typer(add_completion=False)
_AHEAD = 500  # posted but undecided; more than Reddit lists could not be caught up with
_TITLE = "CMV: Nuclear power comes too late to help the climate, and its money is better spent"
_LIFTED = {"reports_per_day": 10**9, "reports_per_submission": 10**9, "early_warnings": False}
_DECIDED = f"""SELECT count(*) FROM comments
               WHERE listed AND NOT due AND subreddit != '{troubles.SUBREDDIT}'"""
_FAULTS = (
    Fault(429),
    Fault(500),
    Fault(503),
    Fault(500, landed=True),
    Fault(None),
    Fault(None, landed=True),
    Fault(None, delay=1.2),
    Fault(None, delay=1.2, landed=True),
    Fault(200, body=b"<html>busy</html>"),
    BLOCKED,
)


@dataclass
class Result:
    comments: int
    unscored: int
    different: int  # from replay, in attack score, risk or spans
    expected: int  # the attacks that replay reports
    missed: int
    extra: int  # reports that replay does not make
    grave: int  # attacks in the flame wars of a second subreddit
    grave_lost: int
    twice: int  # reports that reached the server a second time
    kills: int
    requests: int
    faults: int
    peak_mb_by_fifth: list[int]
    database_mb: float

    @property
    def mistakes(self) -> tuple[int, ...]:
        return self.unscored, self.different, self.missed, self.extra, self.grave_lost, self.twice


def written_comments(count: int) -> list[Thing]:
    return in_threads(written_bodies(count))


def soak(
    things: list[Thing], folder: Path, kills: int, failing: float, wars: int, seed: int = 0
) -> Result:
    """Serve comments to the daemon, and hold what it did against `replay` and the flame wars."""
    rng, dice = random.Random(seed), random.Random(seed)
    kill_at = sorted(rng.sample(range(len(things)), kills), reverse=True)
    war_at = set(rng.sample(range(1, len(things)), wars))
    peaks = [0] * 5
    faults = posted = 0

    def fault(method: str, path: str) -> Fault | None:
        nonlocal faults
        found = second.fault(path) or (dice.choice(_FAULTS) if dice.random() < failing else None)
        faults += bool(found)
        return found

    with StandIn() as reddit:
        account = reddit.account() | {"timeout": 1}
        second = troubles.Troubles(reddit, seed)
        settings = _LIFTED | troubles.SETTINGS | {"subreddits": list(reddit.listings)}
        config = write_config(folder, account, dry_run=False, poll_seconds=0.1, **settings)
        daemon = Daemon(config, clock_error=second.clock_error)

        def decided() -> int:
            if daemon.process.poll() is not None:
                raise RuntimeError(daemon.log.read_text())
            fifth = min(4, 5 * posted // len(things))
            peaks[fifth] = max(peaks[fifth], daemon.peak_mb())
            time.sleep(0.1)
            return int(rows(folder, _DECIDED)[0][0])

        try:
            until(lambda: len(daemon.events("following")) == 2)
            reddit.fault = fault
            # The listing leaves these out, so they are met only as parents.
            unlisted = 0
            for posted, thing in enumerate(things, 1):
                fresh: Thing = thing | {"created_utc": time.time()}
                reddit.post(**fresh)
                unlisted += thing["body"] in ("[removed]", "[deleted]")
                if posted % 50 == 0:
                    until(lambda behind=posted - unlisted - _AHEAD: decided() >= behind, 600)  # type: ignore[misc]
                if posted in war_at:
                    second.flame_war(daemon.set_clock)
                while kill_at and kill_at[-1] < posted:
                    kill_at.pop()
                    time.sleep(rng.uniform(0, 2))
                    daemon.kill()
                    daemon = Daemon(config, clock_error=second.clock_error)
            until(lambda: decided() >= len(things) - unlisted, 600)
            with suppress(TimeoutError):  # Any that are lost are counted below.
                until(lambda: second.grave() <= set(reddit.reported()), 120)
            until(lambda: not rows(folder, "SELECT 1 FROM reports WHERE status = 'waiting'"), 600)
        finally:
            daemon.kill()

    archive = write_archive(folder / "archive.jsonl", things)
    replayed = hominem("replay", archive, "--json", "--config", config, timeout=None).stdout
    lines = [json.loads(line) for line in replayed.splitlines()]
    stored = {
        name: (attack, risk, _offsets(json.loads(spans or "[]")))
        for name, attack, risk, spans in rows(
            folder, "SELECT id, attack, risk, spans FROM comments WHERE why NOT NULL"
        )
    }
    scored = [one for one in lines if one["attack"] is not None]
    expected = {one["id"] for one in lines if one["action"] == "report"}
    received = set(reddit.reported())
    return Result(
        comments=len(lines),
        unscored=sum(one["id"] not in stored for one in scored),
        different=sum(
            stored.get(one["id"]) != (one["attack"], one["risk"], _offsets(one["spans"]))
            for one in scored
        ),
        expected=len(expected),
        missed=len(expected - received),
        extra=len(received - expected - set(reddit.listings[troubles.SUBREDDIT])),
        grave=len(second.grave()),
        grave_lost=len(second.grave() - received),
        twice=len(reddit.reports) - len(received),
        kills=kills,
        requests=len(reddit.requests),
        faults=faults,
        peak_mb_by_fifth=peaks,
        database_mb=round((folder / "hominem.db").stat().st_size / 1e6, 1),
    )


def _offsets(spans: list[Thing]) -> list[tuple[int, int]]:
    return [(span["start"], span["end"]) for span in spans]


def _show(result: Result) -> None:
    print(result)
    if any(result.mistakes):
        raise typer.Exit(1)


@app.command()
def stress(
    data: Annotated[Path | None, typer.Option(help="Default: the behaviour suite's texts.")] = None,
    comments: int = 55_000,
    kills: int = 50,
    failing: float = 0.05,
    seed: int = 0,
) -> None:
    """Post as fast as the daemon reads. With --kills 0, it shows whether memory stays flat."""
    bodies = (
        real_bodies(data, comments, ("ordinary", "heated")) if data else written_bodies(comments)
    )
    with tempfile.TemporaryDirectory() as folder:
        _show(soak(in_threads(bodies, seed), Path(folder), kills, failing, troubles.WARS, seed))


@app.command()
def memory(
    data: Annotated[Path | None, typer.Option(help="Default: the behaviour suite's texts.")] = None,
    comments: int = 10_000,
) -> None:
    """Give the daemon's peak memory, with titles to rate and no clock library loaded into it."""
    things = in_threads(real_bodies(data, comments) if data else written_bodies(comments))
    with StandIn() as reddit, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for link in {thing["link_id"] for thing in things}:
            reddit.submit(_TITLE, link.removeprefix("t3_"))
        with Daemon(write_config(folder, reddit.account(), poll_seconds=0.1)) as daemon:
            until(lambda: daemon.events("following"))
            for start in range(0, comments, _AHEAD):
                for thing in things[start : start + _AHEAD]:
                    fresh: Thing = thing | {"created_utc": time.time()}
                    reddit.post(**fresh)
                posted = min(start + _AHEAD, comments)
                while rows(folder, _DECIDED)[0][0] < posted and daemon.peak_mb():
                    time.sleep(0.5)
                [(rated,)] = rows(folder, "SELECT count(controversy) FROM posts")
                print(f"{posted:,} comments, {rated} titles rated: peak {daemon.peak_mb()} MB")


@app.command()
def parity(archive: Path) -> None:
    """Serve a gzipped archive to `run`, and compare its scores and spans with `replay`'s."""
    with gzip.open(archive) as lines:
        things = [thing for thing in map(json.loads, lines) if "body" in thing]
    things.sort(key=lambda thing: thing["created_utc"])
    with tempfile.TemporaryDirectory() as folder:
        _show(
            soak(
                [thing | {"edited": False} for thing in things],
                Path(folder),
                kills=0,
                failing=0,
                wars=0,
            )
        )


@app.command()
def pace(minutes: int = 15, seed: int = 0) -> None:
    """Post attacks at r/changemyview's rate of comments, and time their reports."""
    rng = random.Random(seed)
    posted = {}
    with StandIn() as reddit, tempfile.TemporaryDirectory() as folder:
        with Daemon(
            write_config(Path(folder), reddit.account(), dry_run=False, **_LIFTED)
        ) as daemon:
            until(lambda: daemon.events("following"))
            start = time.time()
            while time.time() < start + 60 * minutes:
                parent = reddit.post("A parent that has to be fetched.", listed=False)
                posted[
                    reddit.post(
                        rng.choice(behaviour.CLASSIC.texts()["plain_insult"]), parent=parent
                    )
                ] = time.time()
                time.sleep(rng.expovariate(1 / SECONDS_APART))
            rate = 60 * len(reddit.requests) / (time.time() - start)
        delays = [at - posted[name] for name, _, at in reddit.reports]
    medians = sorted(statistics.median(rng.choices(delays, k=len(delays))) for _ in range(1000))
    print(
        f"{len(delays)} reports: median {statistics.median(delays):.1f} s from posting"
        f" (95% interval {medians[25]:.1f}-{medians[975]:.1f}), longest {max(delays):.1f} s;"
        f" {rate:.1f} requests a minute"
    )


if __name__ == "__main__":
    app()
