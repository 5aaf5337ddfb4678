"""Train the default model, stage by stage. A stage that an earlier run finished is kept."""

import random
from dataclasses import asdict
from pathlib import Path

import msgspec
import numpy as np

from models.data.corpus import Corpus
from models.data.data_folder import LICENCES
from models.data.further_sets import FURTHER_SETS
from models.data.split import fingerprints
from models.serving.folder import LEXICON, NETWORK, TOKENIZER, Card
from models.serving.reader import Reader
from models.text.passages import Splitter
from models.training import encoders
from models.training.default.batches import encode
from models.training.default.examples import gather, lexicon, unlabelled
from models.training.default.passage_attention import PassageAttention
from models.training.default.second_opinion import fit_opinion
from models.training.default.trigger import fit_trigger
from models.training.default.tuning import Passages
from models.training.export import export
from models.training.loop import fit
from models.training.plan import Plan
from models.training.recipe import SHAPING, Cuts, OpinionRecipe, Recipe, ScreenRecipe, TriggerRecipe
from models.training.screen.copying import train_screen

_CALIBRATING = 1500  # passages that set the int8 scales
# Without much real traffic to learn from, a screen is trusted only where it is all but sure.
_FEWEST_ORDINARY, _CAUTIOUS = 1000, -7.0


def train_default(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """Write all but the card. Without enough exchanges, the model is for attacks alone."""
    recipe = Recipe(plan.encoder or Recipe.encoder, plan.seed, plan.epochs or Recipe.epochs)
    trigger = None if corpus.too_few_to_learn("trigger") else TriggerRecipe()
    screen, opinion = ScreenRecipe(), OpinionRecipe()
    texts = gather(corpus, recipe)
    network, tokenizer = encoders.pretrained(PassageAttention, recipe.encoder)
    split = Splitter(tokenizer.backend_tokenizer, lexicon(texts))
    bags = [bag for text in texts for bag in encode(text, split)]
    fit(Passages(network, bags, recipe, tokenizer.mask_token_id), out)

    if not (out / NETWORK).exists():
        if trigger:
            fit_trigger(network, corpus.only("train"), split, trigger, recipe.seed)
        split.tokenizer.save(str(out / TOKENIZER), pretty=False)
        (out / LEXICON).write_text("\n".join(split.lexicon) + "\n", encoding="utf-8")
        sample = random.Random(recipe.seed).sample(bags, min(len(bags), _CALIBRATING))
        export(network.cpu(), out / NETWORK, [bag.lines[0].ids for bag in sample])

    rng = random.Random(recipe.seed)
    bodies = [text.body for text in texts if rng.random() < text.share]
    bodies += unlabelled(corpus, screen.comments, recipe.seed)
    vectors = network.encoder.get_input_embeddings().weight.detach().cpu()
    train_screen(out, bodies, vectors, screen, recipe.seed)
    fit_opinion(texts, corpus.only("train"), split, opinion).save(out)
    further = LICENCES | {name: one.licence for name, one in FURTHER_SETS.items()}
    card = Card(
        format=2,
        tasks=("attack", "trigger") if trigger else ("attack",),
        shaping=SHAPING,
        recipe=asdict(recipe)
        | {"encoder_revision": encoders.revision(recipe.encoder)}
        | {
            "trigger": trigger and asdict(trigger),
            "screen": asdict(screen),
            "opinion": asdict(opinion),
            "cuts": asdict(Cuts()),
        },
        licences=encoders.licence(recipe.encoder)
        | corpus.licence("cmv-threads, cmv-chains")
        | {name: licence for name, licence in further.items() if corpus.has_extra(name)}
        | {"model-labelled spans, model-written cases": "Apache-2.0"},
        trained_on=fingerprints(corpus.training_submissions()),
    )
    doubt = _doubt(Reader(out, card), corpus, screen.passed_share)
    return msgspec.structs.replace(
        card, shaping=msgspec.structs.replace(SHAPING, doubt_logit=doubt)
    )


def _doubt(reader: Reader, corpus: Corpus, share: float) -> float:
    """Find the doubt at which the screen passes on this share of ordinary passages."""
    rows = corpus.only("train", "validation").groups["ordinary"]
    if len(rows) < _FEWEST_ORDINARY:
        return _CAUTIOUS
    found, _ = reader.survey([one for row in rows if (one := reader.encoder.split(row.body))])
    return float(np.quantile(found.doubt, 1 - share))
