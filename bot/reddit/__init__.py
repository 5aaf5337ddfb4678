"""Reddit itself: the one client that uses PRAW, and links as people paste them."""
