"""Make models from data. It needs torch."""
