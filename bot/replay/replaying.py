"""Work out what the bot would have done with an archive."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rich.progress import MofNCompleteColumn, Progress

from bot.archive.selection import EVERYTHING, Selection
from bot.archive.sources import File, Source, expand
from bot.config import Config
from bot.deciding.judge import Judge
from bot.decision import Judgement
from bot.output import terminal
from bot.replay.notes import idle_settings
from bot.replay.reading import fill, show_notes
from bot.replay.releases import with_releases
from bot.store.spooling.checkpoint import Checkpoint
from bot.store.spooling.findings import Coverage
from bot.store.spooling.spool import Spool, room_explained
from models.loading import load_scorer, reading_ahead
from models.serving.scores import Scoring


def replayed(
    sources: Sequence[Source],
    config: Config,
    selection: Selection = EVERYTHING,
    scorer: Scoring | None = None,
) -> Spool:
    """Score and decide an archive in a temporary store, and say what the archive had."""
    scorer = scorer or load_scorer(config.model_folders)
    spool = Spool()
    with replaying(spool, config) as replay:
        replay.read(expand(sources), selection)
        show_notes(spool)
        replay.finish(scorer)
    spool.forget_deleted()
    return spool


@contextmanager
def replaying(spool: Spool, config: Config, *, quiet: bool = False) -> Iterator["Replay"]:
    """Start a replay, with a progress bar if there is a terminal to show it on."""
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

    def read(self, files: Sequence[File], selection: Selection) -> Coverage:
        advance = partial(self._progress.advance, self._task)
        coverage = fill(self._spool, files, selection, self._config.reddit, advance)
        if coverage.comments:
            self._spool.findings.notes += idle_settings(self._spool, self._config)
        return coverage

    def batches(self, scorer: Scoring) -> Iterator[list[Judgement]]:
        """Give every comment's final judgement, oldest first."""
        return with_releases(self._decided(scorer), self._spool)

    def finish(self, scorer: Scoring) -> None:
        for _ in self._decided(scorer):
            pass

    def _decided(self, scorer: Scoring) -> Iterator[list[Judgement]]:
        """Decide on each comment at the moment when it was posted."""
        spool = self._spool
        if self._checkpoint:
            yield from self._checkpoint.decided
        self._progress.reset(self._task, description="Scoring", total=spool.comments.count_due())
        judge = Judge(spool, scorer, self._config)
        with reading_ahead(scorer, spool.due_bodies()):
            while True:
                with spool.transaction():
                    batch = judge.next_batch(spool.comments.get, lambda comment: comment.created)
                    if not batch:
                        return
                    if self._checkpoint:
                        self._checkpoint.decided.append(batch)
                self._progress.advance(self._task, len(batch))
                yield batch
