"""From the folders that a user chose to models that are ready to score."""

from collections.abc import Sequence
from pathlib import Path

from models.folder import SHIPPED
from models.scorer import Scorer
from models.scores import Scoring


def load_scorer(folders: Sequence[Path] = ()) -> Scoring:
    return Scorer(folders[-1] if folders else SHIPPED)
