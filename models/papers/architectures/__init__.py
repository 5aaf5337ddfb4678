"""The papers' networks, one a module."""
