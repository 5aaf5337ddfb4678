"""Text that remembers where each of its characters stood in the raw comment."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

Piece = tuple[int, int, str]
"""A range of the old text, and the new text that stands for it."""


@dataclass(frozen=True, slots=True)
class Traced:
    """`text[i]` came from `raw[starts[i]:ends[i]]`."""

    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, raw: str) -> "Traced":
        edges = list(range(len(raw) + 1))
        return cls(raw, edges[:-1], edges[1:])

    def rebuilt(self, pieces: Iterable[Piece]) -> "Traced":
        """Only these pieces. One that changes length maps back to its range as a whole."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for start, end, text in pieces:
            texts.append(text)
            if len(text) == end - start:
                starts += self.starts[start:end]
                ends += self.ends[start:end]
            elif text:
                starts += [self.starts[min(start, end - 1)]] * len(text)
                ends += [self.ends[end - 1]] * len(text)
        return Traced("".join(texts), starts, ends)

    def sub(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "Traced":
        """Like `pattern.sub`, keeping the trace."""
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
