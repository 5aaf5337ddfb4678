"""Run `hominem automod`, which prints AutoModerator rules for teams without API access."""
