"""The files of one of the papers' models: its words, and its weights as plain arrays."""

from pathlib import Path
from pkgutil import resolve_name

from safetensors.torch import load_file, save

from models.architectures.words import WordNetwork
from models.folder import loading

WORDS, WEIGHTS = "words.txt", "weights.safetensors"
_ARCHITECTURES = {
    "cnn": "cnn:Cnn",
    "bilstm": "bilstm:BiLstm",
    "cnn-lda": "cnn_lda:CnnLda",
    "ssae-nn": "ssae_nn:SsaeNn",
    "svm-a": "tf_idf:SvmA",
    "svm-b": "tf_idf:SvmB",
    "nn": "tf_idf:Nn",
    "bigru": "bigru:BiGru",
}


def architecture(model: str) -> type[WordNetwork]:
    """Imported on demand, since gensim and the tagger are slow to load."""
    found: type[WordNetwork] = resolve_name(f"models.architectures.{_ARCHITECTURES[model]}")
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
