"""Lead each comment to a decision by one path: reply chain, scores, policy and reason."""
