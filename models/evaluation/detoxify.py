"""The tool that moderators would otherwise pick: Detoxify's original model, by its insult head."""

from collections.abc import Sequence

import torch
from rich.console import Console
from rich.progress import track
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from models.errors import InputError
from models.text.own_words import own_words
from models.training.loop import has_half_precision

NAME = "unitary/toxic-bert"
_BATCH = 8


class Detoxify:
    """Detoxify runs at its best: quotes are stripped, and texts are batched and scored once."""

    def __init__(self, *, half: bool = False) -> None:
        """`half` precision moves scores little, and takes half the time where there is hardware."""
        dtype = torch.bfloat16 if half and has_half_precision() else torch.float32
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(NAME)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                NAME, dtype=dtype
            ).eval()
        except OSError as error:
            raise InputError(f"cannot load {NAME}; --no-detoxify does without it") from error
        self._scores: dict[str, float] = {}

    def __call__(self, bodies: Sequence[str]) -> list[float]:
        texts = {body: own_words(body).text for body in bodies if body not in self._scores}
        new = sorted(texts, key=lambda body: len(texts[body]))
        insult = self._model.config.label2id["insult"]
        console = Console(stderr=True)
        starts = range(0, len(new), _BATCH)
        for start in track(
            starts, "Detoxify", console=console, transient=True, disable=not console.is_terminal
        ):
            batch = new[start : start + _BATCH]
            inputs = self._tokenizer(
                [texts[body] for body in batch], padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                scores = self._model(**inputs).logits[:, insult].float().sigmoid().tolist()
            self._scores.update(zip(batch, scores, strict=True))
        return [self._scores[body] for body in bodies]
