"""Time `status`, `review` and `calibrate` on a busy month's database, in processor time."""

import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Annotated

import requests
import typer
from rich import print
from sqlite_utils import Database

from benchmarks.inputs import written_bodies
from bot.store import Store
from bot.store.schema import migrations
from bot.store.tables import as_json
from models.data import behaviour
from models.loading import load_scorer
from models.serving.folder import SHIPPED
from tests.process import COMMAND, ENVIRONMENT, write_config

_CALIBRATE = ("calibrate", "--per-day", "20", "--json")
_MONTH = (
    """WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT :count)
       INSERT INTO comments (id, body, parent, submission, subreddit, author, created, edited,
           notice, removed, approved, listed, attack, risk, spans, action, why, model)
       SELECT 'c' || n, iif(n % 333 < 2 OR n > :count * 0.9, :body, NULL),
           iif(n % 10, 'c' || (n - 1), NULL), 'p' || (n / 150), 'changemyview',
           'user' || (n % 5000), round(:now - 30 * 86400.0 * (:count - n) / :count), 0, 0, 0, 0, 1,
           CASE WHEN n % 333 = 0 THEN :threshold + (1 - :threshold) * (n * 7919 % :count) / :count
                WHEN n % 50 = 0 THEN :threshold * (n * 7919 % :count) / :count
                WHEN n % 10 = 1 THEN 0.05 + 0.2 * (n * 7919 % :count) / :count ELSE 0.01 END,
           iif(n % 20, 0.1, 0.6), iif(n % 333 < 2, :spans, NULL), 'none', 'under_threshold', :model
       FROM numbers""",
    """INSERT INTO reports (id, subreddit, submission, action, reason, quoted, live, status, at,
           attempts, retry_at)
       SELECT id, subreddit, submission, 'report', 'a reason', id, 0, 'dry_run', created, 0, 0
       FROM comments WHERE attack >= :threshold""",
    """INSERT INTO moderation (id, comment, at, removes, by_person, rules)
       SELECT id, id, created + 600, 1, 1, '2' FROM comments WHERE (rowid - 1) % 666 < 2""",
    """INSERT INTO subreddits (name, live, first_start, polled, following, weights)
       VALUES ('changemyview', 0, 0, :now, 1, :model)""",
)


def main(
    folder: Annotated[Path, typer.Argument(help="Keeps the databases for the next run.")],
    against: Annotated[
        Path | None, typer.Option(help="A checkout of the first release, to time its `calibrate`.")
    ] = None,
    comments: int = 1_800_000,
    runs: int = 3,
) -> None:
    """Time each whole process on 30 days of made-up scores.

    Of the comments, 12% score 0.05 or more, 0.3% are flagged, and 0.3% are removed as attacks.
    """
    weights = against.resolve() / "models" / "weights" / "default" if against else SHIPPED
    first, present = (folder / str(comments) / name for name in ("first", "present"))
    if not present.exists():
        first.mkdir(parents=True)
        _a_made_up_month(first / "hominem.db", comments, weights)
        write_config(first, {}, model=str(weights), attack_rules=[2])
        shutil.copytree(first, present)
        Store.open(present / "hominem.db").close()
    times = defaultdict(list)
    for _ in range(runs):
        if against:
            environment = ENVIRONMENT | {"PYTHONPATH": str(against.resolve())}
            times["the first release's calibrate"].append(_time(first, _CALIBRATE, environment))
        times["calibrate"].append(_time(present, _CALIBRATE))
        times["status"].append(_time(present, ("status", "--json")))
        times["review, up to its first page"].append(_time(present, ("review", "--port", "0")))
    medians = {name: statistics.median(some) for name, some in times.items()}
    for name, some in times.items():
        share = f", {medians[name] / next(iter(medians.values())):.2f} of the first" * bool(against)
        print(f"{name}: median {medians[name]:.2f} s ({min(some):.2f}-{max(some):.2f}){share}")


def _time(
    folder: Path, arguments: tuple[str, ...], environment: dict[str, str] = ENVIRONMENT
) -> float:
    """Run a command in a folder, check that it answered, and give its processor time."""
    before = _spent()
    with subprocess.Popen(
        [COMMAND, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        line = process.stdout.readline()
        if arguments[0] == "review":
            try:
                requests.get(line.split()[-1], timeout=600).raise_for_status()
            finally:
                process.terminate()
        else:
            json.loads(line)
    return _spent() - before


def _spent() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _a_made_up_month(path: Path, comments: int, weights: Path) -> None:
    """Fill the first release's tables. Text is kept, as by the daemon, if recent or notable."""
    body = " ".join([behaviour.CLASSIC.texts()["plain_insult"][0], *written_bodies(6)])
    scorer = load_scorer([weights])
    [scores] = scorer.score([[body]])
    values = {
        "count": comments,
        "now": time.time(),
        "body": body,
        "spans": as_json(scores.spans),
        "model": scorer.card.id,
        "threshold": scorer.card.attack_threshold,
    }
    with closing(sqlite3.connect(path)) as connection, connection:
        db = Database(connection)
        migrations.apply(db, stop_before=migrations.pending(db)[1].name)
        for statement in _MONTH:
            connection.execute(statement, values)


if __name__ == "__main__":
    typer.run(main)
