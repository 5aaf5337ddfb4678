"""Reach Reddit through the one client that uses PRAW, and read links as people paste them."""
