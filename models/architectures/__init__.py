"""The networks, in torch. The default ones are served as ONNX, and the papers' ones as they are."""
