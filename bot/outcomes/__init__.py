"""What people did about a comment: the mod log, removal notices and marks."""
