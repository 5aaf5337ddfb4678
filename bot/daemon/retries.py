"""Say how long to wait before trying again something that has failed."""

_LONGEST_WAIT = 120  # seconds


def backoff(poll: float, failures: int) -> float:
    """Give the seconds to wait after this many failures in a row: about twice as long each time.

    The half poll taken off makes a wait end between two polls, rather than just after one.
    """
    return min(poll * (2 ** min(failures - 1, 5) - 0.5), _LONGEST_WAIT)
