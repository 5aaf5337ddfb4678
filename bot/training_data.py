"""Read what `train`, `evaluate` and `compare` were given as --data."""

from pathlib import Path

from bot import archive
from bot.comment import Post
from bot.policy import unreadable
from models.errors import InputError
from models.folder import RATINGS, Task
from models.training.corpus import Corpus, is_data_folder
from models.training.data_folder import load_corpus
from models.training.labelled import Labelled, corpus_of, rated_titles


def read_corpus(path: Path, task: Task = "attack") -> Corpus:
    """The data folder; or else rated titles or a labelled archive, as the task needs."""
    if is_data_folder(path):
        return load_corpus(path)
    if task in RATINGS:
        return rated_titles(path)
    comments, titles = [], {}
    for one in archive.read([path], archive.refuse):
        if isinstance(one, Post):
            titles[one.id] = one.title
        else:
            body = one.body if one.body and one.body.strip() and not unreadable(one) else ""
            comments.append(
                Labelled(one.id, body, one.parent, one.submission, one.author, one.label)
            )
    if not any(one.label for one in comments):
        raise InputError(f"{path}: no comment has a `label` or a `violated_rule`")
    return corpus_of(path, comments, titles)
