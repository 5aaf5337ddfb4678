"""Hold an archive in a temporary store of the daemon's own kind while it is replayed."""
