"""Write numbers with as many digits as a reader needs."""

from math import floor, log10


def number(value: float) -> str:
    """Write a number with about three digits that count."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def rounded_down(value: float) -> float:
    """Shorten a score. The nearer it is to 1 the more digits stay, since there they matter."""
    scale: int = 10 ** (2 + floor(-log10(max(1 - value, 1e-6))))
    return floor(round(value * scale, 4)) / scale


def score(value: float) -> str:
    """Write a score with at least two decimals."""
    return f"{rounded_down(value):.8f}".rstrip("0").ljust(4, "0")
