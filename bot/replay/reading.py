"""Read archives into a spool, and say what was found. Every command that takes one comes here."""

from collections.abc import Callable, Iterator, Sequence

from bot.archive import read
from bot.archive.selection import EVERYTHING, Selection
from bot.archive.sources import File, Source, expand
from bot.archive.stream import Problem
from bot.comment import Comment
from bot.config import Account
from bot.output import terminal
from bot.replay import notes
from bot.store.spooling.findings import Coverage
from bot.store.spooling.spool import Spool, room_explained
from bot.store.spooling.things import Thing
from models.errors import InputError

_MOST_COMPLAINTS = 100  # of bad lines; of files that end early or are refused, as many again
_STEP = 1000  # comments between two moves of the progress bar


def fill(
    spool: Spool,
    files: Sequence[File],
    selection: Selection,
    account: Account,
    advance: Callable[[int], None],
) -> Coverage:
    """Read all that can be read, and complain of the rest. A checkpoint goes on where it was."""
    findings = spool.findings

    def complain(problem: Problem) -> None:
        findings.problems += 1
        if len(findings.complaints) < _MOST_COMPLAINTS * (1 + problem.ends_file):
            findings.complaints.append(problem.message)
            terminal.error(problem.message)

    for complaint in findings.complaints:
        terminal.error(complaint)
    for file in files[findings.files :]:
        things = read(file, complain, selection.subreddits, account)
        with spool.transaction():
            spool.add_file(_counted(things, advance), selection.until)
    coverage = _settle(spool, files, selection)
    if findings.left_nothing:
        terminal.error(findings.left_nothing)
    return coverage


def read_labelled(sources: Sequence[Source], account: Account | None = None) -> Spool:
    """Read for training, where the first fault ends the command."""
    spool = Spool()
    files = expand(sources)
    with room_explained():
        for file in files:
            with spool.transaction():
                spool.add_file(read(file, refuse, account=account), None)
        _settle(spool, files, EVERYTHING)
    if not spool.has_labels():
        raise InputError(f"{files[0].place}: {notes.no_labels(spool)}")
    show_notes(spool)
    return spool


def refuse(problem: Problem) -> None:
    """Stop at a fault: a model that learnt from a part of its data would look like a sound one."""
    raise InputError(problem.message)


def show_notes(spool: Spool) -> None:
    for note in spool.findings.notes:
        terminal.err.print(terminal.plain(note), soft_wrap=True)


def check_named(files: Sequence[File], found: set[str]) -> None:
    """Refuse a `--column` that no file has. One that only some have is meant for those."""
    for file in files:
        for key, column in file.hints.columns:
            if key not in found:
                raise InputError(f"--column {key}={column}: no record has such a column")


def _settle(spool: Spool, files: Sequence[File], selection: Selection) -> Coverage:
    renamed = spool.settle()
    spool.select(*selection)
    coverage = spool.coverage()
    if coverage.comments:
        check_named(files, spool.findings.named)
        spool.findings.notes = list(notes.found(spool, coverage, selection, renamed))
    else:
        spool.findings.left_nothing = notes.nothing_left(spool, selection)
    return coverage


def _counted(things: Iterator[Thing], advance: Callable[[int], None]) -> Iterator[Thing]:
    count = 0
    for thing in things:
        if type(thing) is Comment and (count := count + 1) % _STEP == 0:
            advance(_STEP)
        yield thing
