"""Score text with a model folder, on the base install."""
