"""Keep the daemon's memory close to what it really holds."""

import ctypes
import platform

_MMAP_THRESHOLD, _ARENA_MAX = -3, -8  # as malloc.h numbers them


def allocate_sparingly() -> None:
    """Have glibc give large blocks back once they are freed, and keep one heap for all threads."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 2**17)
        mallopt(_ARENA_MAX, 1)
