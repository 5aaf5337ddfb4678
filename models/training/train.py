"""`hominem train`: from the data folder to a finished model folder."""

import dataclasses
from pathlib import Path

import msgspec
import torch
import transformers
from rich.console import Console

from models.architectures.passage_attention import PassageAttention
from models.errors import InputError
from models.evaluation.detector import ours
from models.evaluation.metrics import auc
from models.folder import CARD, LEXICON, LOWEST_THRESHOLD, NETWORK, TOKENIZER, Card, write_card
from models.passages import Splitter
from models.scorer import Scorer
from models.training import thresholds
from models.training.batches import encode
from models.training.corpus import Corpus, load_corpus
from models.training.examples import gather, lexicon
from models.training.export import export
from models.training.loop import fit
from models.training.recipe import Recipe
from models.training.split import fingerprint
from models.training.trigger import fit_trigger

LICENCES = {
    Recipe.encoder: "Apache-2.0",
    "cmv-threads, cmv-chains": "Apache-2.0",
    "cmv-discourse-bad-tone": "MIT for its repository; none stated for the tags",
    "cmv-tan-sample, cmv-pushshift-sample": "none stated",
    "cmv-removed-kept": "none stated",
    "cad": "none stated in the copy used",
    "impermium-insults": "none stated",
    "toxic-spans": "CC0-1.0",
    "model-labelled spans, model-written pairs": "Apache-2.0",
}


def train(data: Path, out: Path, recipe: Recipe) -> None:
    if (out / CARD).exists():
        raise InputError(f"{out} already holds a model: choose another folder")
    corpus = load_corpus(data)
    for part in ("train", "validation"):
        if lacking := corpus.only(part).lacks():
            raise InputError(f"{data}: the {part} submissions hold too few {lacking}")
    texts = gather(corpus, data, recipe.seed)
    transformers.logging.set_verbosity(transformers.logging.ERROR)
    torch.manual_seed(recipe.seed)
    try:
        out.mkdir(parents=True, exist_ok=True)
        tokenizer = transformers.AutoTokenizer.from_pretrained(recipe.encoder)
        network = PassageAttention(recipe.encoder)
    except OSError as error:
        raise InputError(str(error)) from error
    split = Splitter(tokenizer.backend_tokenizer, lexicon(texts))
    bags = [bag for text in texts for bag in encode(text, split)]
    checkpoint = out / "checkpoint.pt"
    fit(network, bags, recipe, tokenizer.mask_token_id, checkpoint)
    training = corpus.only("train")
    fit_trigger(network, training.exchanges + training.ordinary_exchanges, split, recipe)

    export(network.cpu(), out / NETWORK)
    split.tokenizer.save(str(out / TOKENIZER), pretty=False)
    (out / LEXICON).write_text("\n".join(split.lexicon) + "\n", encoding="utf-8")
    draft = Card(
        attack_threshold=1.0,
        warning_threshold=1.0,
        command=f"hominem train --data DATA --out MODEL --seed {recipe.seed}"
        f" --epochs {recipe.epochs} --encoder {recipe.encoder}",
        recipe=dataclasses.asdict(recipe),
        licences=LICENCES,
        figures={},
        trained_on=sorted(map(fingerprint, corpus.training_submissions())),
    )
    card = _calibrated(Scorer(out, draft), corpus.unseen(draft).only("train", "validation"))
    checkpoint.unlink()
    write_card(out, card)
    Console().print(f"Wrote {out}. On the validation submissions:", card.figures, markup=False)


def _calibrated(scorer: Scorer, held_out: Corpus) -> Card:
    """Through the exported network, so that the thresholds fit the scores that users get."""
    detector = ours(scorer)
    attacks, calm, heated = (detector.of(held_out.groups[g]) for g in ("attack", "calm", "heated"))
    exchanges = held_out.exchanges + held_out.ordinary_exchanges
    attacked = detector.risks([one for one in exchanges if one.attacked])
    others = detector.risks([one for one in exchanges if not one.attacked])
    return msgspec.structs.replace(
        scorer.card,
        attack_threshold=max(
            thresholds.attack_threshold(detector.of(held_out.harmless)), LOWEST_THRESHOLD
        ),
        warning_threshold=max(thresholds.warning_threshold(others), LOWEST_THRESHOLD),
        figures={
            "attack_auc_calm": round(auc(attacks, calm), 3),
            "attack_auc_heated": round(auc(attacks, heated), 3),
            "trigger_auc": round(auc(attacked, others), 3),
        },
    )
