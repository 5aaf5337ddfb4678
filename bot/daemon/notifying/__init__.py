"""Tell the team, in its own chat, what it would otherwise need a shell to learn."""
