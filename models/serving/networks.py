"""Run a default model's networks over one passage: the screen first, the encoder if in doubt."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from models.serving.folder import LEXICON, NETWORK, TOKENIZER, loading
from models.serving.highlight import Floats
from models.text.passages import Splitter

SCREEN, ADAPTER = "screen.onnx", "adapter.npy"


class Logits(NamedTuple):
    """Of one passage. architectures/passage_attention.py says what each means."""

    attack: float
    attack_words: Floats
    attack_types: Floats
    friction: float
    trigger_words: Floats
    trigger_types: Floats
    tone: Floats
    heat: Floats


class Encoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self.split = Splitter(
                Tokenizer.from_file(str(folder / TOKENIZER)),
                (folder / LEXICON).read_text(encoding="utf-8").split(),
            )
            self._encoder = session(folder / NETWORK)

    def encode(self, tokens: Sequence[int]) -> tuple[Logits, Floats]:
        """Give a passage's logits and features.

        It is read alone, because int8 scales are set by a call's whole input.
        """
        features, *logits = _run(self._encoder, ["features"], tokens)
        return Logits(*logits), features


class Networks(Encoder):
    def __init__(self, folder: Path, *, screened: bool = True) -> None:
        super().__init__(folder)
        self._screened = screened
        self.adapter: Floats | None = None
        with loading(folder):
            self._screen = session(folder / SCREEN)
            if (folder / ADAPTER).exists():
                self.adapter = np.load(folder / ADAPTER, allow_pickle=False)
                self.read(self.split("Does it fit the encoder?")[0].tokens.ids)

    def read(self, tokens: Sequence[int]) -> tuple[Logits, Floats]:
        """Give a passage's logits and cues. What `learn` adds is for the attack logit alone."""
        rough, cues = self.screen(tokens)
        if self.adapter is None:
            return rough or self.encode(tokens)[0], cues
        exact, features = self.encode(tokens)
        return (rough or exact)._replace(
            attack=exact.attack + float(features @ self.adapter),
            attack_words=exact.attack_words,
            attack_types=exact.attack_types,
        ), cues

    def screen(self, tokens: Sequence[int]) -> tuple[Logits | None, Floats]:
        """Its answer unless it is in doubt, and the second opinion's cues."""
        doubt, cues, *logits = _run(self._screen, ["doubt", "cues"], tokens)
        return Logits(*logits) if self._screened and doubt <= 0 else None, cues


def session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # comments run side by side instead
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options)


def _run(
    network: onnxruntime.InferenceSession, first: list[str], tokens: Sequence[int]
) -> list[Any]:
    outputs = network.run((*first, *Logits._fields), {"tokens": np.array([tokens], np.int64)})
    return [output[0] for output in outputs]
