"""Corpora, their split, and the model-labelled and model-written data. It needs no torch."""
