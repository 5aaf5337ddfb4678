"""Reddit, state and people: everything around the models."""
