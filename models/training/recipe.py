"""Every setting of a training run. The defaults make the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 0
    epochs: int = 4
    batch_sentences: int = 256
    learning_rate: float = 1e-4
    head_learning_rate: float = 1e-3
    word_dropout: float = 0.05
    # Targets for a sentence of level 0 to 3, by what the moderators did with its comment.
    removed: tuple[float, ...] = (0.0, 0.25, 0.9, 1.0)
    standing: tuple[float, ...] = (0.0, 0.03, 0.35, 0.85)
    # Weights of the losses, beside 1 for each sentence's attack score.
    comment_loss: float = 1.0
    removed_weight: float = 2.0
    trigger_loss: float = 1.0
    words_loss: float = 1.0
    types_loss: float = 0.5
    levels_loss: float = 0.5
    cases_weight: float = 0.5
    extra: tuple[str, ...] = ("cad", "impermium-insults", "cmv-removed-kept", "toxic-spans")
    extra_weight: float = 0.5
