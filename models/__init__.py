"""From text to scores. Knows nothing of Reddit's API or of `bot`."""
