"""Every setting of a training run. The defaults make the shipped models."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 0
    epochs: int = 6
    batch_passages: int = 96
    learning_rate: float = 1.5e-4
    head_learning_rate: float = 1e-3
    word_dropout: float = 0.08
    easy_share: float = 0.12  # of the plainly harmless passages, drawn anew for each epoch
    # Weights of the losses, beside 1 for each passage's attack score.
    comment_loss: float = 1.0
    words_loss: float = 1.0
    types_loss: float = 0.4
    levels_loss: float = 0.4
    # The trigger classifier's penalties: on its weights, and on reacting to a change of topic.
    trigger_decay: float = 200.0
    topic_penalty: float = 0.4


@dataclass(frozen=True)
class TitleRecipe:
    encoder: str = Recipe.encoder
    seed: int = 0
    epochs: int = 3
    batch_titles: int = 24
    learning_rate: float = 1e-4
    head_learning_rate: float = 2e-3
    longest: int = 96  # tokens read of a title, of which Reddit allows 300 characters
    pieces: int = 18_000  # of the encoder's vocabulary that are kept
