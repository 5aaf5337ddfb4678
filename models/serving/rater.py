"""Rate submissions' titles with the default rater's ONNX network."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from models.serving.folder import NETWORK, TOKENIZER, loading
from models.serving.networks import session
from models.serving.scores import Ratings
from models.text.surrogates import mended

_TAG = re.compile(r"[\[(]?\bCMV\b[\]):.!-]*", re.IGNORECASE)


def title_words(title: str) -> str:
    """Take out r/changemyview's tag, so that a title reads the same in any subreddit."""
    return _TAG.sub(" ", mended(html.unescape(title))).strip()


class Rater:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._network = session(folder / NETWORK)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a title is only text

    def rate(self, titles: Sequence[str]) -> list[Ratings]:
        return [self._rate(title) for title in titles]

    def _rate(self, title: str) -> Ratings:
        tokens = np.array([self._tokenizer.encode(title_words(title)).ids], np.int64)
        return Ratings(*self._network.run(None, {"tokens": tokens})[0][0].tolist())
