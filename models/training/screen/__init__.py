"""The default model's screen: its network, and how it is trained."""
