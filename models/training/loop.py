"""The training loop: seeded, with progress, and resumable from its last checkpoint."""

import random
import time
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track
from transformers import get_scheduler

from models.architectures.sentence_attention import SentenceAttention
from models.errors import InputError
from models.training.batches import Encoded, collate, deal
from models.training.losses import loss, read
from models.training.recipe import Recipe

_CHECKPOINT_SECONDS = 60


def fit(
    network: SentenceAttention,
    encoded: list[Encoded],
    recipe: Recipe,
    mask_id: int,
    checkpoint: Path,
) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # Half precision is three times as fast where the hardware has it, and far slower elsewhere.
    half = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    network.to(device).train()
    # Words that training never sees keep their place among those it does.
    network.encoder.embeddings.word_embeddings.requires_grad_(False)
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(encoder, lr=recipe.learning_rate, fused=True)
    optimizer.add_param_group({"params": heads, "lr": recipe.head_learning_rate})
    rng = random.Random(recipe.seed)
    hands = [
        hand for _ in range(recipe.epochs) for hand in deal(encoded, recipe.batch_sentences, rng)
    ]
    schedule = get_scheduler("linear", optimizer, len(hands) // 15, len(hands))
    run = f"{recipe} on {sum(map(len, encoded))} sentences"

    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        if saved["run"] != run:
            raise InputError(
                f"{checkpoint} is from other settings or data: delete it to start over"
            )
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])
        done = saved["done"]

    console = Console(stderr=True)
    saved_at = time.monotonic()
    for step in track(range(done, len(hands)), "Training", console=console):
        torch.manual_seed(recipe.seed * len(hands) + step)  # so that resuming changes nothing
        batch = collate(hands[step], device)
        dropped = torch.rand(batch.tokens.shape, device=device) < recipe.word_dropout
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            outputs = read(network, batch, batch.tokens.masked_fill(dropped, mask_id))
        torch.autograd.backward(loss(outputs, batch, recipe))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == len(hands):
            state = {
                "run": run,
                "done": step + 1,
                "network": network.state_dict(),
                "optimizer": optimizer.state_dict(),
                "schedule": schedule.state_dict(),
            }
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            saved_at = time.monotonic()
            console.print(f"Saved step {step + 1} of {len(hands)}")
    network.cpu().eval()
