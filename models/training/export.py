"""Turn a trained network into the int8 ONNX file that serving loads."""

import logging
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from models.architectures.passage_attention import Outputs, PassageAttention


def export(network: PassageAttention, path: Path) -> None:
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            (torch.ones(1, 9, dtype=torch.long),),
            input_names=["tokens"],
            output_names=Outputs._fields,
            dynamic_shapes=[{1: "length"}],
            opset_version=21,
            verbose=False,
        )
        assert program is not None
        model = program.model_proto
        del model.graph.value_info[:]  # the quantiser infers shapes anew, and trips over these
        for node in model.graph.node:
            del node.metadata_props[:]  # stack traces, with the paths of this machine
        # The heads are tiny and decide the scores, so they stay exact.
        width = network.encoder.config.hidden_size
        large = {w.name for w in model.graph.initializer if min(w.dims, default=0) >= width}
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=[node.name for node in model.graph.node if large & set(node.input)],
            per_channel=True,
        )
    logging.disable(logging.NOTSET)
    onnx.checker.check_model(path)
