"""A vocabulary with its word vectors: trained on the given text, or read from a file."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import torch
from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import open_file
from torch import Tensor

from models.errors import InputError
from models.papers.architectures.words import RESERVED, Text

_MOST_WORDS = 50_000  # of the given text
_READ = 200_000  # rows of a file, which lists the commonest words first
_KEPT = 30_000  # of those, even if the given text lacks them
_MOST_PASSES, _WORDS_PASSED = 20, 20_000_000  # of word2vec, which a large text needs fewer of
_LENGTH = 6.0  # of every vector


def vocabulary(texts: Sequence[Text]) -> list[str]:
    counts = Counter(word.lower() for text in texts for word in text if word not in RESERVED)
    return [*RESERVED, *(word for word, count in counts.most_common(_MOST_WORDS) if count > 1)]


def with_vectors(
    words: list[str], texts: Sequence[Text], file: Path | None, seed: int
) -> tuple[list[str], Tensor]:
    """Find the words' vectors. A file adds its commonest words, and any it lacks is random."""
    if file:
        found = _read(file)
    else:
        lowered = [[word.lower() for word in text] for text in texts]
        passes = min(ceil(_WORDS_PASSED / sum(map(len, texts))), _MOST_PASSES)
        found = Word2Vec(lowered, min_count=2, sg=1, epochs=passes, workers=1, seed=seed).wv
    rows: dict[str, int] = {}
    for word, row in found.key_to_index.items():
        rows.setdefault(word.lower(), row)
    if file:
        words = list(dict.fromkeys(words + [word for word in rows if word.isalpha()][:_KEPT]))
    known = [number for number, word in enumerate(words) if word in rows]
    if len(known) < len(words) / 10:
        raise InputError(f"{file} has vectors for only {len(known)} of {len(words):,} words")
    given = torch.from_numpy(found.vectors[[rows[words[number]] for number in known]])
    vectors = torch.randn(len(words), found.vector_size)
    vectors[known] = given - given.mean(0)
    vectors[0] = 0  # padding
    return words, _LENGTH * torch.nn.functional.normalize(vectors, dim=1)


def _read(file: Path) -> KeyedVectors:
    """word2vec's format, which is binary if named .bin, or GloVe's, which has no header."""
    try:
        with open_file(str(file.absolute())) as lines:
            header = len(lines.readline(10_000).split()) == 2
        return KeyedVectors.load_word2vec_format(
            file.absolute(),
            binary=".bin" in file.suffixes,
            no_header=not header,
            limit=_READ,
            unicode_errors="replace",
        )
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from error
    except (ValueError, EOFError, TypeError) as error:
        raise InputError(f"{file} is not a word2vec or GloVe file: {error}") from error
