"""What `hominem train` was asked to make."""

import shlex
from dataclasses import dataclass
from typing import get_args

from models.errors import InputError
from models.papers import ARCHITECTURES
from models.serving.folder import DEFAULT, Card, Task

MODELS: dict[Task, tuple[str, ...]] = {
    task: (*(name for name, one in ARCHITECTURES.items() if task in one.tasks), DEFAULT)
    for task in get_args(Task)
}


@dataclass(frozen=True)
class Plan:
    """A plan names a task and a model. A setting that is None is left to the model."""

    task: Task = "attack"
    model: str = DEFAULT
    seed: int = 0
    epochs: int | None = None
    encoder: str | None = None
    vectors: str | None = None

    def __post_init__(self) -> None:
        if self.model not in (known := MODELS[self.task]):
            raise InputError(f"no {self.task} model is called {self.model}: try {', '.join(known)}")
        if self.encoder and self.model != DEFAULT:
            raise InputError(f"--encoder is for the {DEFAULT} model; {self.model} has none")
        if self.vectors and self.model == DEFAULT:
            raise InputError(f"--vectors is for the papers' models; {DEFAULT} takes --encoder")

    @classmethod
    def of(cls, card: Card) -> "Plan":
        """Give a plan that makes that model again. Whatever does its last task does the others."""
        settings = {key: card.recipe[key] for key in _SETTINGS if key in card.recipe}
        return cls(card.tasks[-1], card.model, **settings)

    def command(self) -> str:
        words = ["hominem", "train", self.task, "--model", self.model]
        words += ["--data", "DATA", "--out", "MODEL"]
        for key in _SETTINGS:
            if (value := getattr(self, key)) is not None:
                words += [f"--{key}", str(value)]
        return shlex.join(words)


_SETTINGS = ("seed", "epochs", "encoder", "vectors")
