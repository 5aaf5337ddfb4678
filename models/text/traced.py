"""Text that remembers where each of its characters stood in the raw comment."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

Piece = tuple[int, int, str]
"""A range of the old text, and the new text that stands for it."""


class Traced:
    """`text[i]` came from `raw[starts[i]:ends[i]]`.

    Few comments are ever quoted, so the ranges are worked out only when they are asked for.
    """

    def __init__(self, text: str, origin: "tuple[Traced, list[Piece]] | None" = None) -> None:
        self.text = text
        self._origin = origin

    @property
    def starts(self) -> Sequence[int]:
        return self._ranges[0]

    @property
    def ends(self) -> Sequence[int]:
        return self._ranges[1]

    def rebuilt(self, pieces: Iterable[Piece]) -> "Traced":
        """Keep only these pieces. One that changes length maps back to its range as a whole."""
        kept = list(pieces)
        return Traced("".join([text for _, _, text in kept]), (self, kept))

    def sub(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "Traced":
        """Replace as `pattern.sub` does, keeping the trace."""
        pieces: list[Piece] = []
        kept = 0
        for match in pattern.finditer(self.text):
            if (new := replace(match[0])) != match[0]:
                start, end = match.span()
                pieces += [(kept, start, self.text[kept:start]), (start, end, new)]
                kept = end
        if not pieces:
            return self
        return self.rebuilt([*pieces, (kept, len(self.text), self.text[kept:])])

    @cached_property
    def _ranges(self) -> tuple[Sequence[int], Sequence[int]]:
        if self._origin is None:
            return range(len(self.text)), range(1, len(self.text) + 1)
        old, pieces = self._origin
        starts: list[int] = []
        ends: list[int] = []
        for start, end, text in pieces:
            if len(text) == end - start:
                starts += old.starts[start:end]
                ends += old.ends[start:end]
            elif text:
                starts += [old.starts[min(start, end - 1)]] * len(text)
                ends += [old.ends[end - 1]] * len(text)
        return starts, ends
