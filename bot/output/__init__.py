"""Show judgements to people and programs: on a terminal, as JSON and on pages."""
