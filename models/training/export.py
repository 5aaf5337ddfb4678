"""Turn a trained encoder network into the small ONNX file that serving loads."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from models.architectures.passage_attention import Outputs, PassageAttention
from models.architectures.title_encoder import TitleEncoder


def export(network: PassageAttention, path: Path) -> None:
    """In int8, which is the fastest."""
    with _quiet():
        model, large = _graph(network, Outputs._fields)
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=large,
            per_channel=True,
        )
    onnx.checker.check_model(path)


def export_rater(network: TitleEncoder, path: Path) -> None:
    """With weights of four bits, which is the smallest."""
    logging.basicConfig()  # or this import would turn on every library's chatter
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    with _quiet():
        model, large = _graph(network, ["ratings"])
        quantizer = MatMulNBitsQuantizer(
            model,
            block_size=32,
            nodes_to_exclude=[node.name for node in model.graph.node if node.name not in large],
            op_types_to_quantize=("MatMul", "Gather"),
        )
        quantizer.process()
        quantizer.model.save_model_to_file(str(path))


def _graph(
    network: PassageAttention | TitleEncoder, outputs: Sequence[str]
) -> tuple[onnx.ModelProto, list[str]]:
    """Also the nodes to quantise. The heads are tiny and decide the scores, so they stay exact."""
    program = torch.onnx.export(
        network.eval(),
        (torch.ones(1, 9, dtype=torch.long),),
        input_names=["tokens"],
        output_names=outputs,
        dynamic_shapes=[{1: "length"}],
        opset_version=21,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    del model.graph.value_info[:]  # the quantiser infers shapes anew, and trips over these
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    width = network.encoder.config.hidden_size
    large = {w.name for w in model.graph.initializer if min(w.dims, default=0) >= width}
    return model, [node.name for node in model.graph.node if large & set(node.input)]


@contextmanager
def _quiet() -> Iterator[None]:
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        yield
    logging.disable(logging.NOTSET)
