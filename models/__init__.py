"""From text to scores. Knows nothing of Reddit's API or of `bot`."""

import os

# ONNX Runtime sends usage data to its maker unless told not to before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
