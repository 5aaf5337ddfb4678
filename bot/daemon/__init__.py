"""Run the bot: its jobs, their schedule, and the delivery of reports and messages."""
