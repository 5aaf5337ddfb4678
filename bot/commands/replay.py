"""Run `hominem replay`: send the judgements where they go, and resume after an interruption."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import msgspec

from bot.archive.selection import Selection
from bot.archive.sources import STDIN, File, Source, expand
from bot.config import Config
from bot.decision import Judgement
from bot.feedback.track_record import load_cases
from bot.output import comparison, terminal
from bot.output.comparison import Comparison
from bot.output.destinations import PAGE, SPREADSHEET, check_distinct, check_replaceable, replacing
from bot.output.json_lines import json_line
from bot.replay.comparing import Comparing
from bot.replay.reading import show_notes
from bot.replay.replaying import replaying
from bot.store.spooling.checkpoint import Checkpoint
from bot.store.spooling.spool import Spool
from models.errors import InputError
from models.loading import load_scorer
from models.serving.folder import Card


def show_replay(
    sources: Sequence[Source],
    selection: Selection,
    config: Config,
    *,
    as_json: bool,
    html: Path | None,
    csv: Path | None,
    resume: Path | None,
    automod: Path | None,
) -> bool:
    """Print the judgements and a summary. Say whether all of the archives could be read."""
    files = expand(sources)
    _check_outputs(files, config, html, csv, resume)
    comparing = Comparing.from_file(automod) if automod else None
    scorer = load_scorer(config.model_folders)
    spool = (
        Checkpoint(resume, _fingerprint(files, selection, config, scorer.card))
        if resume
        else Spool()
    )
    # JSON on a terminal is its own sign of progress.
    quiet = as_json and sys.stdout.isatty()
    with closing(spool), _advising(resume):
        with replaying(spool, config, quiet=quiet) as replay:
            replay.read(files, selection)
            tally = _print(replay.batches(scorer), comparing, as_json=as_json)
        console = terminal.err if as_json else terminal.out
        console.print(terminal.summary(tally, spool.problems))
        compared = comparing.result(load_cases(spool, config).values()) if comparing else None
        if compared:
            console.print(comparison.table(compared))
        show_notes(spool)
        if html or csv:
            _write(spool, config, scorer.card, compared, html, csv)
    if resume:
        resume.unlink()
    return not spool.problems


def _check_outputs(
    files: Sequence[File], config: Config, html: Path | None, csv: Path | None, resume: Path | None
) -> None:
    """Refuse a wrong output now, and not after hours of scoring."""
    archives = (Path("/dev/stdin" if file.place == STDIN else file.place) for file in files)
    in_use = dict.fromkeys(archives, "an archive to be read")
    in_use[Path(config.database)] = "the daemon's database"
    check_distinct([path for path in (html, csv, resume) if path], in_use)
    for path, kind in ((html, PAGE), (csv, SPREADSHEET)):
        if path:
            check_replaceable(path, kind)


def _write(
    spool: Spool,
    config: Config,
    card: Card,
    compared: Comparison | None,
    html: Path | None,
    csv: Path | None,
) -> None:
    from bot.output.pages.files import write_csv, write_html

    spool.forget_deleted()
    if html:
        with replacing(html, PAGE) as draft:
            write_html(spool, config, card, draft, compared=compared)
    if csv:
        with replacing(csv, SPREADSHEET) as draft:
            write_csv(spool, draft, config, compared)


@contextmanager
def _advising(resume: Path | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        advice = "the same command goes on" if resume else "with --resume FILE it could go on"
        terminal.error(f"interrupted; {advice} from here")
        raise


def _print(
    batches: Iterable[list[Judgement]], comparing: Comparing | None, *, as_json: bool
) -> Counter[tuple[str, str]]:
    tally: Counter[tuple[str, str]] = Counter()
    # Only the progress bar's own console can print above it.
    out = terminal.err if sys.stdout.isatty() and sys.stderr.isatty() else terminal.out
    for batch in batches:
        for judgement in batch:
            decision = judgement.decision
            tally["held" if decision.held else decision.action, decision.why] += 1
            found = comparing.show(judgement) if comparing else None
            if as_json:
                automod = found._asdict() if found else None
                print(json_line(judgement, {"automod": automod} if comparing else None))
                continue
            if decision.reason:
                out.print(terminal.flagged(judgement))
            if found:
                out.print(comparison.finding(judgement.comment, found))
        sys.stdout.flush()
    return tally


def _fingerprint(files: Sequence[File], selection: Selection, config: Config, card: Card) -> str:
    """Hash all that the judgements depend on."""
    archives = []
    for file, hints in files:
        if not isinstance(file, Path) or not file.is_file():
            raise InputError(f"--resume needs files, since {file} may differ next time")
        status = file.stat()
        archives.append((bytes(file.resolve()), status.st_size, status.st_ctime_ns, hints))
    settings = (config.rules(None), config.overrides, config.model)
    facts = (version("hominem"), archives, selection, settings, card)
    return sha256(msgspec.msgpack.encode(facts, order="deterministic")).hexdigest()
