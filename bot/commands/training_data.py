"""Read what `train`, `evaluate` and `compare` were given as --data."""

from pathlib import Path

from bot import archive
from bot.comment import Post
from models.data.corpus import Corpus, is_data_folder
from models.data.data_folder import load_corpus
from models.data.labelled import Labelled, corpus_of, rated_titles
from models.errors import InputError
from models.serving.folder import RATINGS, Task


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
            body = one.body if one.body and one.body.strip() and not one.unreadable else ""
            comments.append(
                Labelled(one.id, body, one.parent, one.submission, one.author, one.label)
            )
    if not any(one.label for one in comments):
        raise InputError(f"{path}: no comment has a `label` or a `violated_rule`")
    return corpus_of(path, comments, titles)
