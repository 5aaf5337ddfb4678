"""The default attack and trigger model: its networks, and how each is trained."""
