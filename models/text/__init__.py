"""Prepare a comment for any model: its author's own words, undisguised, in passages."""
