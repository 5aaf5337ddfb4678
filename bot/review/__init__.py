"""Serve `hominem review`, where moderators give their verdicts."""
