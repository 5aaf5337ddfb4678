"""The web server behind `hominem review`, where moderators give their judgements."""
