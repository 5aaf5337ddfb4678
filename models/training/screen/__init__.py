"""The default model's screen and second opinion: their networks, and how each is trained."""
