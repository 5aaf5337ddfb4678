"""The files of one of the papers' models: its words, and its weights as plain arrays."""

from pathlib import Path
from pkgutil import resolve_name

from safetensors.torch import load_file, save

from models.papers import ARCHITECTURES
from models.papers.architectures.words import WordNetwork
from models.serving.folder import loading

WORDS, WEIGHTS = "words.txt", "weights.safetensors"


def architecture(model: str) -> type[WordNetwork]:
    """Import a model's class on demand, since gensim and the tagger are slow to load."""
    name = f"models.papers.architectures.{ARCHITECTURES[model].network}"
    found: type[WordNetwork] = resolve_name(name)
    return found


def save_network(network: WordNetwork, folder: Path) -> None:
    (folder / WORDS).write_text("\n".join(network.words) + "\n", encoding="utf-8")
    (folder / WEIGHTS).write_bytes(save(network.state_dict()))  # `save_file` keeps others out


def load_network(model: str, folder: Path) -> WordNetwork:
    with loading(folder):
        weights = load_file(folder / WEIGHTS)
        words = (folder / WORDS).read_text(encoding="utf-8").split()
        network = architecture(model)(words, weights["vectors"].shape[1])
        network.load_state_dict(weights)
    return network.eval()
