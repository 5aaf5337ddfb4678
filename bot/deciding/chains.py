"""Put each comment with its parent and grandparent, as far as they are known."""

from collections.abc import Callable, Mapping, Sequence

from bot.comment import Comment

Lookup = Callable[[set[str]], Mapping[str, Comment]]


def bodies(chain: Sequence[Comment]) -> list[str]:
    """List the texts to score. Parents matter only to the risk, which needs both."""
    return [one.body or "" for one in (chain if len(chain) == 3 else chain[-1:])]


def build_chains(comments: Sequence[Comment], lookup: Lookup) -> list[tuple[Comment, ...]]:
    """Build each chain, oldest first, with one lookup a generation, up to an unreadable parent."""
    chains: list[tuple[Comment, ...]] = [(comment,) for comment in comments]
    for length in (1, 2):
        wanted = {chain[0].parent for chain in chains if len(chain) == length and chain[0].parent}
        parents = {name: found for name, found in lookup(wanted).items() if not found.unreadable}
        chains = [
            (parent, *chain)
            if len(chain) == length and (parent := parents.get(chain[0].parent or ""))
            else chain
            for chain in chains
        ]
    return chains
