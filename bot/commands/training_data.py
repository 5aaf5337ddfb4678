"""Read what `train`, `evaluate` and `compare` were given as --data, and check their --out."""

from collections.abc import Iterable
from pathlib import Path

from bot import archive
from bot.archive.hints import Hints
from bot.archive.ids import is_counter
from bot.archive.sources import Hinted, expand
from bot.comment import UNNAMED_POST, Post, Title
from bot.replay.reading import check_named, read_labelled, refuse
from bot.store.spooling.things import Columns
from models.data.corpus import Corpus, is_data_folder
from models.data.data_folder import load_corpus
from models.data.labelled import Labelled, corpus_of, corpus_of_titles
from models.errors import InputError
from models.serving.folder import CARD, RATINGS, Task


def read_corpus(path: Path, task: Task = "attack", hints: Hints | None = None) -> Corpus:
    """Read the data folder, or else rated titles or a labelled archive, as the task needs."""
    if is_data_folder(path):
        if hints and hints != Hints():
            raise InputError(
                f"{path} is the data folder: --column, --format and --dates do not apply"
            )
        return load_corpus(path)
    source = Hinted(path, hints or Hints())
    if task in RATINGS:
        return _rated_titles(path, source)
    spool = read_labelled([source])
    comments = []
    for one in spool.all_comments():
        body = one.body if one.body and one.body.strip() and not one.unreadable else ""
        comments.append(Labelled(one.id, body, one.parent, one.submission, one.author, one.label))
    return corpus_of(path, comments, {one.id: one.text or "" for one in spool.all_titles()})


def check_model_folders(folders: Iterable[Path]) -> None:
    """Refuse a folder that holds files and is neither a model nor an unfinished run of training."""
    for folder in folders:
        ours = (folder / CARD).exists() or any(folder.glob("checkpoint.*"))
        files = [one.name for one in folder.glob("[!.]*") if not one.is_dir()]
        if files and not ours:
            raise InputError(f"{folder} holds other files, such as {min(files)}: name a new folder")


def _rated_titles(path: Path, source: Hinted) -> Corpus:
    """Gather every title with its ratings. Training may learn topics from those that have none."""
    files = expand([source])
    titles: list[Title] = []
    unused: set[str] = set()
    named: set[str] = set()
    for thing in (thing for file in files for thing in archive.read(file, refuse)):
        if isinstance(thing, Post) and thing.title:
            titles.append(Title(thing.id, thing.title))
        elif isinstance(thing, Title) and thing.text:
            titles[-1] = thing  # which follows its post
        elif isinstance(thing, Columns):
            unused.update(thing.unused)
            named.update(thing.named)
    check_named(files, named)
    if not any(one.controversy is not None or one.reasonableness is not None for one in titles):
        others = f" Columns not used: {', '.join(sorted(unused))}." if unused else ""
        raise InputError(
            f"{path}: no row has a `title` with a `controversy` or a `reasonableness`.{others}"
            " Name them as in --column title=NAME"
        )
    return corpus_of_titles(
        path,
        [
            (_submission(one.id), one.text or "", one.controversy, one.reasonableness)
            for one in titles
        ],
    )


def _submission(name: str) -> str | None:
    """A row's number or a made-up id must not decide which part of the data a title is in."""
    return None if is_counter(name) or name.startswith(UNNAMED_POST) else name
