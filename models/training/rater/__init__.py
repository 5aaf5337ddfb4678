"""The default rater of titles: its network, and how it is trained."""
