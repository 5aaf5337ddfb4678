"""Hold the bot's work against people's verdicts, and choose a workload from it."""
