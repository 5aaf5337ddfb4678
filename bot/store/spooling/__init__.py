"""Temporary stores of the daemon's own kind, which hold an archive while it is replayed."""
