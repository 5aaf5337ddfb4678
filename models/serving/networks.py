"""Run a default model's networks: the screen over every passage, the encoder where in doubt."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.serving.folder import LEXICON, NETWORK, TOKENIZER, loading
from models.serving.highlight import Floats
from models.text.passages import Splitter

SCREEN = "screen.onnx"
Tokens = Sequence[int]


class Logits(NamedTuple):
    """The encoder's outputs for one passage, which its network's `Outputs` explains."""

    attack: float
    attack_words: Floats
    attack_types: Floats
    friction: float
    trigger_words: Floats
    trigger_types: Floats
    tone: Floats
    heat: Floats
    features: Floats
    grave: float = -np.inf  # format 1 has no such output


class Estimates(NamedTuple):
    """The screen's outputs, with a row for each passage."""

    doubt: NDArray[np.floating]
    attack: Floats
    friction: Floats
    tone: Floats
    heat: Floats
    cues: Floats | None = None  # for a removal and against: format 1's second opinion


class Encoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self.split = Splitter(
                Tokenizer.from_file(str(folder / TOKENIZER)),
                (folder / LEXICON).read_text(encoding="utf-8").split(),
            )
            self._network = session(folder / NETWORK)
        self._outputs = _offered(self._network, Logits._fields)

    def __call__(self, tokens: Tokens) -> Logits:
        """Read one passage alone, so that not even rounding depends on its neighbours."""
        outputs = self._network.run(self._outputs, {"tokens": np.array([tokens], np.int64)})
        return Logits(*[output[0] for output in outputs])


class Screen:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._network = session(folder / SCREEN)
        self._outputs = _offered(self._network, Estimates._fields)
        self._takes_batches = self._network.get_inputs()[0].shape[0] != 1  # format 1 does not

    def __call__(self, passages: Sequence[Tokens]) -> Estimates:
        """Read passages of the same length together. With no padding, none affects another."""
        batches = defaultdict(list)
        for number, tokens in enumerate(passages):
            batches[len(tokens) if self._takes_batches else number].append(number)
        found = [
            self._network.run(
                self._outputs, {"tokens": np.array([passages[n] for n in batch], np.int64)}
            )
            for batch in batches.values()
        ]
        order = np.argsort(np.concatenate(list(batches.values())))
        return Estimates(*(np.concatenate(column)[order] for column in zip(*found, strict=True)))


def session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # comments are read side by side instead
    options.enable_cpu_mem_arena = False  # which would hold on to memory, and saves no time
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options)


def _offered(network: onnxruntime.InferenceSession, wanted: Sequence[str]) -> list[str]:
    """Name the wanted outputs that a network has. The two formats differ in the last."""
    offered = {output.name for output in network.get_outputs()}
    return [name for name in wanted if name in offered]
