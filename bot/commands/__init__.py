"""The work of each command, one module a command. `bot.cli` parses their arguments."""
