"""Connect the models to Reddit, to the stored state and to people."""
