"""Keep the patterns that come with the package, and choose as many as a workload allows."""

from pathlib import Path

import msgspec

from models.automod.patterns import Pattern
from models.errors import InputError

FILE = Path(__file__).with_name("shipped.json")
PER_THOUSAND = 4.0


class Distilled(msgspec.Struct, frozen=True):
    """Patterns, best first, and how much of ordinary traffic they report."""

    weights: str  # the id of the model that they were learnt from
    ordinary: int  # how many comments they were tried on, having been learnt from none
    first_matches: list[int]  # the rank of the best pattern for each comment that any matched
    patterns: list[Pattern]

    def reporting(self, per_thousand: float) -> list[Pattern]:
        """Give the best patterns that together report this many in 1,000 ordinary comments."""
        most = 1000 * len(self.first_matches) // self.ordinary
        if not 0 < per_thousand <= most:
            raise InputError(f"--per-thousand must be above 0 and at most {most}")
        return within(self.patterns, self.first_matches, per_thousand / 1000 * self.ordinary)

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(self).replace(b'{"frame"', b'\n{"frame"') + b"\n")


def load_shipped() -> Distilled:
    return msgspec.json.decode(FILE.read_bytes(), type=Distilled)


def within(patterns: list[Pattern], first_matches: list[int], reports: float) -> list[Pattern]:
    """Give the best patterns that match no more than so many of the comments."""
    ranks = sorted(first_matches)
    return patterns[: ranks[int(reports)]] if reports < len(ranks) else patterns
