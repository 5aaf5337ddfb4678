"""Distil the model into AutoModerator rules, and try such rules on comments."""
