"""A trained model on disk: a card, weights and a vocabulary. No code."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from models.errors import InputError
from models.serving.shaping import Shaping

SHIPPED = Path(__file__).parents[1] / "weights" / "default"
SHIPPED_RATER = SHIPPED.with_name("titles")
CARD, NETWORK, TOKENIZER, LEXICON = "card.json", "network.onnx", "tokenizer.json", "lexicon.txt"

Task = Literal["attack", "trigger", "controversy", "reasonableness"]
RATINGS: tuple[Task, ...] = ("controversy", "reasonableness")
DEFAULT = "default"  # our own model for a task, as against those of the papers

LOWEST_THRESHOLD = 0.05
"""Below this score, attention points at nothing in particular, so no words can be quoted."""
Threshold = Annotated[float, msgspec.Meta(ge=LOWEST_THRESHOLD, le=1)]


class Card(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1, 2] = 1
    id: str = ""  # a hash of the folder's other files: other weights, another id
    model: str = DEFAULT
    tasks: Annotated[tuple[Task, ...], msgspec.Meta(min_length=1)] = ("attack", "trigger")
    attack_threshold: Threshold = 1.0
    warning_threshold: Threshold = 1.0
    shaping: Shaping = Shaping()
    command: str = ""
    seconds: float | None = None  # of processor time that training took
    recipe: dict[str, Any]  # the seed among them
    licences: dict[str, str]  # of the encoder and of every data set
    checksums: dict[str, str] = {}  # SHA-256, of every data file
    figures: dict[str, float] = {}  # on the validation submissions
    trained_on: list[str]  # fingerprints of submissions


def read_card(folder: Path) -> Card:
    try:
        return msgspec.json.decode((folder / CARD).read_bytes(), type=Card)
    except OSError as error:
        raise InputError(f"{folder} is not a model folder: {CARD}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / CARD}: {error}") from error


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Name the folder if its files cannot be read. Their libraries have no error types to catch."""
    try:
        yield
    except ModuleNotFoundError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{folder} is a damaged model folder: {cause}") from error


def write_card(folder: Path, card: Card) -> None:
    """Write the card, which comes last so that an unfinished folder never loads."""
    digest = sha256()
    for path in sorted(folder.iterdir()):
        if path.name != CARD and path.is_file():
            digest.update(path.read_bytes())
    card = msgspec.structs.replace(card, id=digest.hexdigest()[:12])
    (folder / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")
