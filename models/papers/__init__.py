"""The systems of the two papers. All but this list of them needs torch."""

from typing import NamedTuple


class Architecture(NamedTuple):
    network: str  # its module in architectures/, and its class
    tasks: tuple[str, ...]


_RATINGS = ("controversy", "reasonableness")
ARCHITECTURES = {
    "ssae-nn": Architecture("ssae_nn:SsaeNn", ("trigger",)),
    "cnn": Architecture("cnn:Cnn", ("attack", "trigger", *_RATINGS)),
    "bilstm": Architecture("bilstm:BiLstm", ("attack", *_RATINGS)),
    "cnn-lda": Architecture("cnn_lda:CnnLda", _RATINGS),
    "svm-a": Architecture("tf_idf:SvmA", ("attack",)),
    "svm-b": Architecture("tf_idf:SvmB", ("attack",)),
    "nn": Architecture("tf_idf:Nn", ("attack",)),
    "bigru": Architecture("bigru:BiGru", ("attack",)),
}
