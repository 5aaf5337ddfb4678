"""Each command as a whole process, beside the tools that moderators could pick instead."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.inputs import Thing, in_threads, real_bodies, write_archive
from benchmarks.peers import PEERS
from models.data.data_folder import load_corpus
from models.evaluation.detector import ours
from models.evaluation.metrics import recall_at, resampled
from models.evaluation.tables import print_table
from models.learning import Lesson
from models.learning.learn import learn
from models.loading import load_scorer
from models.serving.folder import SHIPPED
from tests.process import COMMAND, Daemon, until, write_config
from tests.standin import LISTING_ENDS, StandIn

app = typer.Typer(add_completion=False)
Data = Annotated[Path, typer.Option()]
Job = Callable[[], object]
_SHORT = 100  # characters
# A process counts its parent's memory as its own peak, so a small one starts the one measured.
_MEASURE = """import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(bool(status))"""


@app.command()
def compare(
    data: Data, comments: int = 2000, rounds: int = 3, peer_rounds: int = 1, hostile: bool = False
) -> None:
    """Time ordinary comments arranged in threads, or else those of exchanges that went badly."""
    groups = ("attack", "heated", "calm") if hostile else ("ordinary",)
    with _archive(data, comments, groups) as (path, things):
        replay = ("replay", path, "--json")
        jobs = _peers(path) | {
            "replay": _hominem("replay", path),
            "replay --json": _hominem(*replay),
            "replay --json, on one core": _process("taskset", "-c", "0", COMMAND, *replay),
            "replay --json, after learn": _hominem(*replay, "--model", _learnt(data, path.parent)),
            "replay --html": _hominem("replay", path, "--html", path.with_suffix(".html")),
            "stats": _hominem("stats", path),
        }
        if comments < LISTING_ENDS:
            jobs["run"] = partial(_catch_up, things)
        _race(f"{comments:,} comments", jobs, rounds, comments, peer_rounds)


@app.command()
def cold(data: Data, rounds: int = 5) -> None:
    """Time each tool from a cold start to its first answer."""
    with _archive(data, 1) as (path, [thing]):
        jobs = _peers(path) | {
            "check": _hominem("check", thing["body"]),
            "check --title": _hominem("check", "--title", "Cities should ban cars"),
            "--help": _hominem("--help"),
        }
        _race("One comment", jobs, rounds, 1)


@app.command()
def others(data: Data, rounds: int = 3) -> None:
    """Commands that no peer has. `calibrate` needs some days of traffic, so the pace is slowed."""
    with _archive(data, 2000) as (path, things):
        write_archive(path, (one | {"created_utc": 600 * n} for n, one in enumerate(things)))
        jobs = {
            "calibrate, 2,000 comments": _hominem("calibrate", "--per-day", 5, path),
            "evaluate, the behaviour suite": _hominem("evaluate"),
            "evaluate --data": _hominem("evaluate", "--data", data, "--no-detoxify"),
        }
        _race("Command", jobs, rounds)


@app.command()
def recall(data: Data) -> None:
    """Count the test attacks that each tool catches with 1% of calm flagged."""
    groups = load_corpus(data).only("test").groups
    sides = [[row.body for row in rows] for rows in (groups["attack"], groups["calm"])]
    tools = PEERS | {"hominem": ours(load_scorer()).score}
    found = {name: resampled(recall_at(0.01), *map(tool, sides)) for name, tool in tools.items()}
    print_table(("Tool", "n", "Recall"), ((name, one.size, one) for name, one in found.items()))


@app.command()
def scale(data: Data, comments: int = 50_000) -> None:
    """That many and ten times as many. The comments are short, so that the store counts most."""
    short = [body for body in real_bodies(data, 2000) if len(body) < _SHORT]
    rows = []
    for count in (comments, 10 * comments):
        with tempfile.TemporaryDirectory() as folder:
            bodies = [f"{short[n % len(short)]} `{n}`" for n in range(count)]
            path = write_archive(Path(folder, "a.jsonl"), in_threads(bodies))
            command = [sys.executable, "-c", _MEASURE, COMMAND, "replay", str(path), "--json"]
            seconds, kilobytes = map(float, subprocess.check_output(command).split())
        rows.append((f"{count:,}", f"{seconds:.0f}", f"{kilobytes * 1024 / 1e6:.0f}"))
    print_table(("Comments", "Processor seconds", "Peak MB"), rows)


@contextmanager
def _archive(
    data: Path, count: int, groups: Iterable[str] = ("ordinary",)
) -> Iterator[tuple[Path, list[Thing]]]:
    things = in_threads(real_bodies(data, count, groups))
    with tempfile.TemporaryDirectory() as folder:
        yield write_archive(Path(folder, "a.jsonl"), things), things


def _learnt(data: Path, folder: Path) -> Path:
    """Make a model that has learnt from moderators' removals and as many calm comments."""
    groups = load_corpus(data).only("validation").groups
    lessons = [
        Lesson(row.body, group == "attack", row.link_id)
        for group in ("attack", "calm")
        for row in groups[group][:100]
    ]
    learn(lessons, SHIPPED, folder / "learnt")
    return folder / "learnt"


def _process(*command: object) -> Job:
    return partial(subprocess.run, list(map(str, command)), check=True, capture_output=True)


def _hominem(*arguments: object) -> Job:
    return _process(COMMAND, *arguments)


def _peers(archive: Path) -> dict[str, Job]:
    return {
        name: _process(sys.executable, "-m", "benchmarks.peers", name, archive) for name in PEERS
    }


def _catch_up(things: list[Thing]) -> None:
    """Start the daemon, post them all at once, and wait until it has scored them."""
    with StandIn() as reddit, tempfile.TemporaryDirectory() as folder:
        config = write_config(Path(folder), reddit.account(), poll_seconds=0.1)
        with Daemon(config) as daemon:
            until(lambda: daemon.events("following"))
            with reddit.lock:
                for thing in things:
                    fresh: Thing = thing | {"created_utc": time.time()}
                    reddit.post(**fresh)
            until(lambda: sum(one["comments"] for one in daemon.events("scored")) >= len(things))


def _race(
    title: str,
    jobs: Mapping[str, Job],
    rounds: int,
    comments: int | None = None,
    peer_rounds: int | None = None,
) -> None:
    """Let the jobs take turns, so that they share any noise. Detoxify may get fewer rounds."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(rounds):
        for name, job in jobs.items():
            if name == "Detoxify" and number >= (peer_rounds or rounds):
                continue
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    header = [f"{title}, {os.cpu_count()} cores", "Seconds: median (range)", "Runs"]
    rows = []
    for name, some in times.items():
        median = statistics.median(some)
        rows.append([name, f"{median:.2f} ({min(some):.2f}-{max(some):.2f})", str(len(some))])
        if comments:
            peer = statistics.median(times["Detoxify"])
            rows[-1] += [f"{comments / median:,.1f}", f"{peer / median:.1f}"]
    print_table(header + ["Comments a second", "Times Detoxify"] * bool(comments), rows)


if __name__ == "__main__":
    app()
