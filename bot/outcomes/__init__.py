"""Find what people did about a comment, from the mod log, removal notices and marks."""
