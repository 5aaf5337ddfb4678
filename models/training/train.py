"""`hominem train`: from labelled data to a finished model folder, whatever the model."""

import hashlib
import time
from pathlib import Path
from tempfile import TemporaryFile

import msgspec
import torch

from models.data.corpus import Corpus, is_data_folder
from models.errors import InputError
from models.serving.folder import (
    CARD,
    DEFAULT,
    RATINGS,
    Card,
    read_card,
    write_card,
)
from models.training import checkpoint, validation
from models.training.plan import Plan


def train(corpus: Corpus, plan: Plan, out: Path) -> Card:
    if (out / CARD).exists():
        raise InputError(f"{out} already holds a model: choose another folder")
    if why := corpus.too_few_to_learn(plan.task):
        raise InputError(f"{corpus.source}: {why}")
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()  # rather than fail at the first checkpoint
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}") from error

    earlier = checkpoint.progress(out)
    started = time.process_time() - (earlier.seconds if earlier else 0)
    torch.manual_seed(plan.seed)
    draft = _learn(corpus, plan, out)
    draft = msgspec.structs.replace(
        draft,
        checksums=checksums(corpus.source),
        command=plan.command(),
        seconds=round(time.process_time() - started, 1),
    )
    _, held_out = corpus.to_measure(draft)
    card = (validation.rated if plan.task in RATINGS else validation.calibrated)(
        out, draft, held_out
    )
    (out / checkpoint.NAME).unlink()
    write_card(out, card)
    return read_card(out)


def trained(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """Train a model, unless an earlier run has already made it."""
    if (out / CARD).exists() and (card := read_card(out)).command == plan.command():
        return card
    return train(corpus, plan, out)


def checksums(source: Path) -> dict[str, str]:
    """Take the SHA-256 of a data file, or of every file in a folder of data."""
    files = sorted(source.rglob("*.jsonl.gz" if is_data_folder(source) else "*")) or [source]
    found = {}
    for path in filter(Path.is_file, files):
        with path.open("rb") as file:
            name = path.name if path == source else path.relative_to(source).as_posix()
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def _learn(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """Write all but the card. Each kind of model has slow imports of its own."""
    if plan.model != DEFAULT:
        from models.training.papers import train_paper_model

        return train_paper_model(corpus, plan, out)
    if plan.task in RATINGS:
        from models.training.rater.train import train_rater

        return train_rater(corpus, plan, out)
    from models.training.default.train import train_default

    return train_default(corpus, plan, out)
