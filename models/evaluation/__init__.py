"""Measuring a model beside Detoxify. Needs the `train` extra."""
