"""Make the pages that moderators read: a file from `replay`, and the same views in `review`."""
