"""The training loop: seeded, with progress, and resumable from its last checkpoint."""

import random
import time
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track

from models.architectures.passage_attention import PassageAttention
from models.errors import InputError
from models.training.batches import Bag, collate, deal
from models.training.losses import loss
from models.training.reading import features, read
from models.training.recipe import Recipe

_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.05  # of the run
_HARD = -3.0  # a harmless passage whose attack logit has been above this is never left out
_console = Console(stderr=True)


def fit(
    network: PassageAttention, bags: list[Bag], recipe: Recipe, mask_id: int, checkpoint: Path
) -> None:
    """Most harmless passages teach nothing, so an epoch takes the hard ones and a sample."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    # Words that training never sees keep their place among those it does.
    network.encoder.embeddings.word_embeddings.requires_grad_(False)
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    rates = (recipe.learning_rate, recipe.head_learning_rate)
    run = f"{recipe} on {len(bags)} examples"

    epoch = done = 0
    hard: set[int] = set()
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        if saved["run"] != run:
            raise InputError(
                f"{checkpoint} is from other settings or data: delete it to start over"
            )
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        epoch, done, hard = saved["epoch"], saved["done"], set(saved["hard"])

    def save(steps: int) -> float:
        state = {"run": run, "epoch": epoch, "done": steps, "hard": sorted(hard)}
        weights = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save(state | weights, partial := checkpoint.with_suffix(".partial"))
        partial.replace(checkpoint)
        return time.monotonic()

    harmless = {number for number, bag in enumerate(bags) if bag.harmless}
    saved_at = time.monotonic()
    while epoch < recipe.epochs:
        # Everything random follows from the seed and the step, so resuming changes nothing.
        rng = random.Random(f"{recipe.seed} {epoch}")
        easy_share = recipe.easy_share * (1 if epoch else 3)
        chosen = [
            number
            for number in range(len(bags))
            if rng.random() < easy_share or number in hard or number not in harmless
        ]
        hands = list(deal(bags, chosen, recipe.batch_passages, rng))
        seeds = [rng.getrandbits(32) for _ in hands]
        title = f"Epoch {epoch + 1} of {recipe.epochs}"
        for step in track(range(done, len(hands)), title, console=_console):
            torch.manual_seed(seeds[step])
            progress = (epoch + (step + 0.5) / len(hands)) / recipe.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            batch = collate([bags[number] for number in hands[step]], device)
            dropped = torch.rand(batch.tokens.shape, device=device) < recipe.word_dropout
            outputs = read(network, batch.tokens.masked_fill(dropped, mask_id), batch.lengths)
            torch.autograd.backward(loss(outputs, batch, recipe))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                saved_at = save(step + 1)
        epoch, done = epoch + 1, 0
        if epoch % 2 and epoch < recipe.epochs:
            rest = sorted(harmless - hard)
            logits = features(network, [bags[number].lines[0].ids for number in rest])[
                :, 0
            ].tolist()
            hard |= {number for number, logit in zip(rest, logits, strict=True) if logit > _HARD}
        saved_at = save(0)
    network.eval()
