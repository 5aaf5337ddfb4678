"""Train the default network, which serves both the attack and the trigger task."""

import dataclasses
import random
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from models.data.corpus import Corpus
from models.data.split import fingerprints
from models.serving.folder import LEXICON, NETWORK, TOKENIZER, Card
from models.text.passages import Splitter
from models.training import encoders
from models.training.default.batches import Bag, batched, collate, encode
from models.training.default.copying import train_screen
from models.training.default.examples import gather, lexicon
from models.training.default.losses import loss
from models.training.default.passage_attention import PassageAttention
from models.training.default.reading import features, read
from models.training.default.trigger import fit_trigger
from models.training.export import export
from models.training.loop import ENCODER_DEVICE, Course, fit
from models.training.plan import Plan
from models.training.recipe import Recipe

_EXTRA_LICENCES = {
    "cmv-discourse-bad-tone": "MIT for its repository; none stated for the tags",
    "cmv-tan-sample, cmv-pushshift-sample": "none stated",
    "cmv-removed-kept": "none stated",
    "cad": "none stated in the copy used",
    "impermium-insults": "none stated",
    "toxic-spans": "CC0-1.0",
}
_HARD = -3.0  # a harmless passage whose attack logit has been above this is never left out


def train_default(corpus: Corpus, plan: Plan, out: Path) -> Card:
    """Without enough exchanges, the model is for attacks alone."""
    recipe = Recipe(plan.encoder or Recipe.encoder, plan.seed, plan.epochs or Recipe.epochs)
    texts = gather(corpus, recipe.seed)
    network, tokenizer = encoders.pretrained(PassageAttention, recipe.encoder)
    split = Splitter(tokenizer.backend_tokenizer, lexicon(texts))
    bags = [bag for text in texts for bag in encode(text, split)]
    fit(Passages(network, bags, recipe, tokenizer.mask_token_id), out)
    training = corpus.only("train")
    exchanges = training.exchanges + training.ordinary_exchanges
    if triggers := not corpus.too_few_to_learn("trigger"):
        fit_trigger(network, exchanges, split, recipe)

    export(network.cpu(), out / NETWORK)
    split.tokenizer.save(str(out / TOKENIZER), pretty=False)
    (out / LEXICON).write_text("\n".join(split.lexicon) + "\n", encoding="utf-8")
    bodies = [text.body for text in texts] + [body for one in exchanges for body in one.bodies]
    vectors = network.encoder.get_input_embeddings().weight.detach()
    train_screen(out, bodies, training, vectors, recipe)
    return Card(
        tasks=("attack", "trigger") if triggers else ("attack",),
        recipe=dataclasses.asdict(recipe),
        licences=encoders.licence(recipe.encoder)
        | corpus.licence("cmv-threads, cmv-chains")
        | (_EXTRA_LICENCES if corpus.extra else {})
        | {"model-labelled spans, model-written pairs": "Apache-2.0"},
        trained_on=fingerprints(corpus.training_submissions()),
    )


class Passages(Course):
    """Most harmless passages teach nothing, so an epoch takes the hard ones and a sample."""

    network: PassageAttention

    def __init__(
        self, network: PassageAttention, bags: list[Bag], recipe: Recipe, mask_id: int
    ) -> None:
        name = f"{recipe} on {len(bags)} examples"
        super().__init__(network.to(ENCODER_DEVICE), name, recipe.seed, recipe.epochs)
        self._bags, self._recipe, self._mask_id = bags, recipe, mask_id
        self._harmless = {number for number, bag in enumerate(bags) if bag.harmless}

    def groups(self) -> list[dict[str, Any]]:
        recipe = self._recipe
        return encoders.tuned(self.network, recipe.learning_rate, recipe.head_learning_rate)

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        easy_share = self._recipe.easy_share * (1 if epoch else 3)
        chosen = [
            number
            for number in range(len(self._bags))
            if rng.random() < easy_share or number in hard or number not in self._harmless
        ]
        return list(batched(self._bags, chosen, self._recipe.batch_passages, rng))

    def loss(self, numbers: list[int]) -> Tensor:
        batch = collate([self._bags[number] for number in numbers], ENCODER_DEVICE)
        dropped = torch.rand(batch.tokens.shape, device=ENCODER_DEVICE) < self._recipe.word_dropout
        tokens = batch.tokens.masked_fill(dropped, self._mask_id)
        return loss(read(self.network, tokens, batch.lengths), batch, self._recipe)

    def hard_after(self, epochs: int, hard: set[int]) -> set[int]:
        if epochs % 2 == 0 or epochs == self.epochs:
            return hard
        rest = sorted(self._harmless - hard)
        logits = features(self.network, [self._bags[number].lines[0].ids for number in rest])[:, 0]
        return hard | {n for n, logit in zip(rest, logits.tolist(), strict=True) if logit > _HARD}
