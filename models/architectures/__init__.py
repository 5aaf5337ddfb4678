"""The networks, in torch. Only training imports these; serving runs their ONNX export."""
