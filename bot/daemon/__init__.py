"""The running bot: its jobs, their schedule, and the delivery of reports."""
