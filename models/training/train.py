"""`hominem train`: from labelled data to a finished model folder, whatever the model."""

import time
from pathlib import Path
from tempfile import TemporaryFile

import msgspec
import torch

from models.errors import InputError
from models.evaluation.detector import ours
from models.evaluation.metrics import auc, spearman
from models.evaluation.trials import rate
from models.folder import CARD, DEFAULT, LOWEST_THRESHOLD, RATINGS, Card, read_card, write_card
from models.loading import open_rater, open_scorer
from models.training import checkpoint, thresholds
from models.training.corpus import Corpus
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
        draft, command=plan.command(), seconds=round(time.process_time() - started, 1)
    )
    _, held_out = corpus.to_measure(draft)
    card = (_rated if plan.task in RATINGS else _calibrated)(out, draft, held_out)
    (out / checkpoint.NAME).unlink()
    write_card(out, card)
    return read_card(out)


def trained(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """As `train`, unless an earlier run has already made that model."""
    if (out / CARD).exists() and (card := read_card(out)).command == plan.command():
        return card
    return train(corpus, plan, out)


def _learn(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """Writes all but the card. Each kind of model has slow imports of its own."""
    if plan.model != DEFAULT:
        from models.training.papers import train_paper_model

        return train_paper_model(corpus, plan, out)
    if plan.task in RATINGS:
        from models.training.titles import train_rater

        return train_rater(corpus, plan, out)
    from models.training.default import train_default

    return train_default(corpus, plan, out)


def _calibrated(out: Path, draft: Card, held_out: Corpus) -> Card:
    """Through the saved model, so that the thresholds fit the scores that users get."""
    detector = ours(open_scorer(out, draft, need_spans=False))
    found, figures = {}, {}
    if "attack" in draft.tasks:
        found["attack_threshold"] = thresholds.attack_threshold(detector.of(held_out.harmless))
        attacks = detector.of(held_out.groups["attack"])
        for group in ("calm", "heated"):
            if rows := held_out.groups[group]:
                figures[f"attack_auc_{group}"] = round(auc(attacks, detector.of(rows)), 3)
    if "trigger" in draft.tasks:
        exchanges = held_out.exchanges + held_out.ordinary_exchanges
        attacked = detector.risks([one for one in exchanges if one.attacked])
        others = detector.risks([one for one in exchanges if not one.attacked])
        likely = detector.risks(held_out.likely_exchanges)
        found["warning_threshold"] = thresholds.warning_threshold(others + likely)
        figures["trigger_auc"] = round(auc(attacked, others), 3)
    usable = {name: max(value, LOWEST_THRESHOLD) for name, value in found.items()}
    return msgspec.structs.replace(draft, figures=figures, **usable)


def _rated(out: Path, draft: Card, held_out: Corpus) -> Card:
    rater = open_rater(out, draft)
    figures = {}
    for task in draft.tasks:
        rated = rate(rater, task, held_out)
        figures[f"{task}_rho"] = round(spearman(rated.given, rated.wanted), 3)
    return msgspec.structs.replace(draft, figures=figures)
