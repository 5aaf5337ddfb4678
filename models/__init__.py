"""Turns comment text into scores. It stands alone: `bot` imports it, never the reverse."""

import os

# ONNX Runtime sends usage data to its maker unless told not to before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# numpy would start a thread for each core, and the arrays here are too small to gain by them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
