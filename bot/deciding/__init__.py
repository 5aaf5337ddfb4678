"""The one path from a comment to a decision: reply chain, scores, policy and reason."""
