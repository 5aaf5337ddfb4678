"""Run an archive through the daemon's own path from comment to decision."""
