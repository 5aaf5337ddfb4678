"""What the bot would have done with an archive."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.progress import MofNCompleteColumn, Progress

from bot.archive import DEMO, read
from bot.archive.selection import EVERYTHING, Selection
from bot.archive.sources import Source, expand
from bot.archive.stream import DAMAGED
from bot.comment import Comment, Post
from bot.config import Config
from bot.deciding.judge import Judge
from bot.decision import Judgement
from bot.output import terminal
from bot.store.spooling.checkpoint import Checkpoint
from bot.store.spooling.spool import Spool, room_explained
from models.loading import load_scorer
from models.serving.scores import Scoring

_MOST_COMPLAINTS = 100


def replayed(
    sources: Sequence[Source],
    config: Config,
    selection: Selection = EVERYTHING,
    scorer: Scoring | None = None,
) -> Spool:
    """Scored and decided, in a temporary store. Its `problems` counts what could not be read."""
    scorer = scorer or load_scorer(config.model_folders)
    spool = Spool()
    with replaying(spool, config) as replay:
        replay.read(sources, selection)
        replay.finish(scorer)
    return spool


@contextmanager
def replaying(spool: Spool, config: Config, *, quiet: bool = False) -> Iterator["Replay"]:
    """With a progress bar, if there is a terminal to show it on."""
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=terminal.err,
        transient=True,
        redirect_stdout=False,
        disable=quiet or not sys.stderr.isatty(),
    )
    with progress, room_explained():
        yield Replay(spool, config, progress)


class Replay:
    """Given a checkpoint, each step repeats what an earlier run said, and then goes on."""

    def __init__(self, spool: Spool, config: Config, progress: Progress) -> None:
        self._spool = spool
        self._checkpoint = spool if isinstance(spool, Checkpoint) else None
        self._config = config
        self._progress = progress
        self._task = progress.add_task("Reading", total=None)

    def read(self, sources: Sequence[Source], selection: Selection) -> None:
        spool = self._spool
        done = self._checkpoint.kept_files() if self._checkpoint else []
        for problems, complaints in done:
            spool.findings.problems += problems
            spool.findings.complaints += complaints
            for complaint in complaints:
                terminal.error(complaint)
        spool.findings.demo = DEMO in sources
        for file in expand(sources)[len(done) :]:
            self._read_file(file, selection)
        spool.settle(selection.since, selection.until)
        if untimed := spool.count_left_out_untimed():
            terminal.error(f"--since and --until leave out comments that have no time: {untimed:,}")
        elif not spool.count_selected() and not spool.problems:
            asked = " of that subreddit and time" * (selection != EVERYTHING)
            spool.findings.left_nothing = f"the archive holds no comments{asked}"
            terminal.error(spool.findings.left_nothing)

    def batches(self, scorer: Scoring) -> Iterator[list[Judgement]]:
        """Each comment is decided at the moment it was posted."""
        spool = self._spool
        if self._checkpoint:
            yield from self._checkpoint.kept_batches()
        self._progress.reset(self._task, description="Scoring", total=spool.comments.count_due())
        judge = Judge(spool, scorer, self._config)
        while True:
            with spool.transaction():
                batch = judge.next_batch(spool.comments.get, lambda comment: comment.created)
                if not batch:
                    return
                if self._checkpoint:
                    self._checkpoint.keep_batch(batch)
            self._progress.advance(self._task, len(batch))
            yield batch

    def finish(self, scorer: Scoring) -> None:
        for _ in self.batches(scorer):
            pass

    def _read_file(self, file: Source, selection: Selection) -> None:
        spool = self._spool
        before = spool.problems
        complaints: list[str] = []

        def complain(problem: str) -> None:
            spool.findings.problems += 1
            # However many lines are bad, a file that is cut or corrupt is named.
            if spool.problems <= _MOST_COMPLAINTS or DAMAGED in problem:
                terminal.error(problem)
                complaints.append(problem)
                spool.findings.complaints.append(problem)

        things = read([file], complain, selection.subreddits, self._config.reddit)
        with spool.transaction():
            spool.add(self._counted(things), selection.until)
            if self._checkpoint:
                self._checkpoint.keep_file(spool.problems - before, complaints)

    def _counted(self, things: Iterator[Comment | Post]) -> Iterator[Comment | Post]:
        for thing in things:
            self._progress.advance(self._task, isinstance(thing, Comment))
            yield thing
