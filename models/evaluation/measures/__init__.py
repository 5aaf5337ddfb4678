"""The figures of `hominem evaluate`, with a module for each question that it answers."""
