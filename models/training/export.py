"""Turn a trained encoder network into the small ONNX file that serving loads."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from models.serving.networks import Logits
from models.training.default.passage_attention import Outputs, PassageAttention
from models.training.default.screen import Screen
from models.training.rater.title_encoder import TitleEncoder


def export(network: PassageAttention, path: Path) -> None:
    """In int8, which is the fastest."""
    with _quiet():
        model = _graph(network, Outputs._fields)
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=_large(model, network),
            per_channel=True,
            reduce_range=True,  # or the fast sums of x86 processors without VNNI would overflow
        )
    onnx.checker.check_model(path)


def export_rater(network: TitleEncoder, path: Path) -> None:
    """With weights of four bits, which is the smallest."""
    logging.basicConfig()  # or this import would turn on every library's chatter
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    with _quiet():
        model = _graph(network, ["ratings"])
        large = _large(model, network)
        quantizer = MatMulNBitsQuantizer(
            model,
            block_size=32,
            nodes_to_exclude=[node.name for node in model.graph.node if node.name not in large],
            op_types_to_quantize=("MatMul", "Gather"),
        )
        quantizer.process()
        quantizer.model.save_model_to_file(str(path))


def export_screen(screen: Screen, path: Path) -> None:
    """Only its word vectors are large enough to be worth rounding."""
    with _quiet():
        model = _graph(screen, ["doubt", "cues", *Logits._fields])
        quantize_dynamic(model, path, op_types_to_quantize=["Gather"])


def _graph(network: torch.nn.Module, outputs: Sequence[str]) -> onnx.ModelProto:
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
    return model


def _large(model: onnx.ModelProto, network: PassageAttention | TitleEncoder) -> list[str]:
    """The nodes to quantise. The heads are tiny and decide the scores, so they stay exact."""
    width = network.encoder.config.hidden_size
    large = {w.name for w in model.graph.initializer if min(w.dims, default=0) >= width}
    return [node.name for node in model.graph.node if large & set(node.input)]


@contextmanager
def _quiet() -> Iterator[None]:
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        yield
    logging.disable(logging.NOTSET)
