"""Measure models. It needs torch."""
