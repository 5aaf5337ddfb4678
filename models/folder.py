"""A trained model on disk: a card, an ONNX network, a tokenizer and a word list. No code."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from models.errors import InputError

SHIPPED = Path(__file__).parent / "weights" / "default"
CARD, NETWORK, TOKENIZER, LEXICON = "card.json", "network.onnx", "tokenizer.json", "lexicon.txt"

LOWEST_THRESHOLD = 0.05
"""Below this score attention points at nothing in particular, so no words can be quoted."""
Threshold = Annotated[float, msgspec.Meta(ge=LOWEST_THRESHOLD, le=1)]


class Card(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    id: str = ""  # a hash of the folder's other files: other weights, another id
    attack_threshold: Threshold
    warning_threshold: Threshold
    command: str
    recipe: dict[str, Any]  # the seed among them
    licences: dict[str, str]  # of the encoder and of every data set
    figures: dict[str, float]  # on the validation submissions
    trained_on: list[str]  # fingerprints of submissions


def read_card(folder: Path) -> Card:
    try:
        return msgspec.json.decode((folder / CARD).read_bytes(), type=Card)
    except OSError as error:
        raise InputError(f"{folder} is not a model folder: {CARD}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / CARD}: {error}") from error


def write_card(folder: Path, card: Card) -> None:
    """Last, so that an unfinished folder never loads."""
    digest = sha256()
    for path in sorted(folder.iterdir()):
        if path.name != CARD:
            digest.update(path.read_bytes())
    card = msgspec.structs.replace(card, id=digest.hexdigest()[:12])
    (folder / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")
