"""What the bot would have done with an archive."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from bot import terminal
from bot.archive import archive_files, read_archive
from bot.config import Config
from bot.json_output import json_line
from bot.judge import Judge
from bot.records import Verdict
from bot.store import Store
from bot.store.spool import Spool
from models.loading import load_scorer
from models.scores import Scoring

_MOST_COMPLAINTS = 100


def replay(paths: Sequence[Path], config: Config, *, as_json: bool) -> bool:
    """Print the verdicts and a summary. False if part of an archive could not be read."""
    files = archive_files(paths)
    scorer = load_scorer(config.model_folders)
    tally: Counter[tuple[str, str]] = Counter()
    problems = 0

    def complain(problem: str) -> None:
        nonlocal problems
        problems += 1
        if problems <= _MOST_COMPLAINTS:
            terminal.error(problem)

    store = Spool.temporary()
    # JSON on a terminal is its own sign of progress.
    hidden = not sys.stderr.isatty() or (as_json and sys.stdout.isatty())
    out = terminal.err if sys.stdout.isatty() and not hidden else terminal.out
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=terminal.err,
        transient=True,
        redirect_stdout=False,
        disable=hidden,
    ) as progress:
        task = progress.add_task("Reading", total=None)
        comments = chain.from_iterable(read_archive(file, complain) for file in files)
        store.spool(progress.track(comments, task_id=task))
        progress.reset(task, description="Scoring", total=store.count_due())
        for batch in _batches(store, scorer, config):
            for verdict in batch:
                decision = verdict.decision
                tally["held" if decision.held else decision.action, decision.why] += 1
                if as_json:
                    print(json_line(verdict))
                elif decision.reason:
                    out.print(terminal.flagged(verdict))
            sys.stdout.flush()
            progress.advance(task, len(batch))
    (terminal.err if as_json else terminal.out).print(terminal.summary(tally, problems))
    return not problems


def _batches(store: Store, scorer: Scoring, config: Config) -> Iterator[list[Verdict]]:
    """Each comment is decided at the moment it was posted."""
    judge = Judge(store, scorer, config)
    while batch := judge.next_batch(store.comments, lambda comment: comment.created):
        yield batch
