"""Train the default rater, and cut it down to a size that the base install can carry."""

import dataclasses
import json
import random
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from torch import Tensor, nn

from models.data.corpus import Corpus
from models.data.ratings import rating_licences, to_learn
from models.data.split import fingerprints
from models.errors import InputError
from models.serving.folder import NETWORK, RATINGS, TOKENIZER, Card
from models.serving.rater import title_words
from models.training import encoders
from models.training.default.batches import pad
from models.training.export import export_rater
from models.training.loop import ENCODER_DEVICE, Course, by_length, fit
from models.training.plan import Plan
from models.training.rater.title_encoder import TitleEncoder
from models.training.recipe import TitleRecipe


def train_rater(corpus: Corpus, plan: Plan, out: Path) -> Card:
    recipe = TitleRecipe(
        plan.encoder or TitleRecipe.encoder, plan.seed, plan.epochs or TitleRecipe.epochs
    )
    network, wrapper = encoders.pretrained(TitleEncoder, recipe.encoder)
    tokenizer: Tokenizer = wrapper.backend_tokenizer
    if not isinstance(tokenizer.model, WordPiece):
        raise InputError(f"{recipe.encoder} is not a WordPiece encoder, as BERT and MiniLM are")
    tokenizer.no_padding()
    tokenizer.enable_truncation(recipe.longest)
    known = [title_words(one.title) for one in corpus.only("train").titles]
    tokenizer = _pruned(network, tokenizer, known, recipe.pieces)

    tasks = tuple(task for task in RATINGS if not corpus.too_few_to_learn(task))
    titles = to_learn(corpus, tasks)
    ids = [tokenizer.encode(title_words(one.title)).ids for one in titles]
    targets = [[one.rating(task) if task in tasks else 1.0 for task in RATINGS] for one in titles]
    fit(_Titles(network, ids, torch.tensor(targets), recipe), out)

    export_rater(network.cpu(), out / NETWORK)
    tokenizer.save(str(out / TOKENIZER), pretty=False)
    return Card(
        tasks=tasks,
        recipe=dataclasses.asdict(recipe),
        licences=encoders.licence(recipe.encoder) | rating_licences(corpus),
        trained_on=fingerprints(one.link_id for one in titles),
    )


def _pruned(network: TitleEncoder, tokenizer: Tokenizer, titles: list[str], size: int) -> Tokenizer:
    """Keeps letters, the pieces that these titles use, and the commonest of the other pieces."""
    used = {piece for title in titles for piece in tokenizer.encode(title).tokens}
    vocabulary = tokenizer.get_vocab()
    layout = json.loads(tokenizer.to_str())
    # The special tokens and all before them stay, so that they keep their numbers.
    special = max(tokenizer.get_added_tokens_decoder())

    def rank(piece: str) -> tuple[bool, bool, bool, int]:
        letters = piece.removeprefix("##")
        needed = vocabulary[piece] <= special or (len(letters) == 1 and letters.isascii())
        return (
            not needed,
            piece not in used,
            not (piece.isascii() and letters.isalpha()),
            vocabulary[piece],
        )

    kept = sorted(sorted(vocabulary, key=rank)[:size], key=vocabulary.__getitem__)
    rows = network.encoder.get_input_embeddings().weight[[vocabulary[piece] for piece in kept]]
    network.encoder.set_input_embeddings(
        nn.Embedding(len(kept), rows.shape[1], _weight=rows.detach())
    )
    layout["model"]["vocab"] = {piece: number for number, piece in enumerate(kept)}
    return Tokenizer.from_str(json.dumps(layout))


class _Titles(Course):
    def __init__(
        self, network: TitleEncoder, ids: list[list[int]], targets: Tensor, recipe: TitleRecipe
    ) -> None:
        name = f"{recipe} on {len(ids)} titles"
        super().__init__(network.to(ENCODER_DEVICE), name, recipe.seed, recipe.epochs)
        self._ids, self._targets, self._recipe = ids, targets.to(ENCODER_DEVICE), recipe

    def groups(self) -> list[dict[str, Any]]:
        recipe = self._recipe
        return encoders.tuned(self.network, recipe.learning_rate, recipe.head_learning_rate)

    def batches(self, epoch: int, hard: set[int], rng: random.Random) -> list[list[int]]:
        lengths = [len(ids) for ids in self._ids]
        return by_length(range(len(lengths)), lengths, self._recipe.batch_titles, rng)

    def loss(self, numbers: list[int]) -> Tensor:
        rows = [self._ids[number] for number in numbers]
        mask = pad([[1] * len(row) for row in rows], ENCODER_DEVICE)
        ratings = self.network(pad(rows, ENCODER_DEVICE), mask)
        return nn.functional.mse_loss(ratings, self._targets[numbers])
