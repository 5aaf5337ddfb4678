"""Turn a trained encoder network into the small ONNX file that serving loads."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from models.serving.networks import Estimates
from models.training.default.passage_attention import Outputs, PassageAttention
from models.training.rater.title_encoder import TitleEncoder
from models.training.screen.network import Screen
from models.training.static_int8 import quantise


def export(network: PassageAttention, path: Path, passages: Sequence[Sequence[int]]) -> None:
    """Write the encoder in int8, which is the fastest. `passages` are a sample of what it reads."""
    network.encoder.set_attn_implementation("eager")  # which makes the leanest graph
    with _quiet():
        model = _graph(network, Outputs._fields)
        quantise(model, _large(model, network), passages)
    onnx.save(model, partial := path.with_suffix(".partial"))  # The right name means complete.
    partial.replace(path)


def export_rater(network: TitleEncoder, path: Path) -> None:
    """Write the rater with weights of four bits, which is the smallest."""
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
    """Write the screen. Only its word vectors are large enough to be worth rounding."""
    with _quiet():
        model = _graph(screen, Estimates._fields[:-1], batch=2)
        quantize_dynamic(model, path, op_types_to_quantize=["Gather"])


def _graph(network: torch.nn.Module, outputs: Sequence[str], batch: int = 1) -> onnx.ModelProto:
    program = torch.onnx.export(
        network.eval(),
        (torch.ones(batch, 9, dtype=torch.long),),
        input_names=["tokens"],
        output_names=outputs,
        dynamic_shapes=[{0: "batch", 1: "length"} if batch > 1 else {1: "length"}],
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
    """Name the nodes to quantise. The heads are tiny and decide the scores, so they stay exact."""
    width = network.encoder.config.hidden_size
    large = {w.name for w in model.graph.initializer if min(w.dims, default=0) >= width}
    return [node.name for node in model.graph.node if large & set(node.input)]


@contextmanager
def _quiet() -> Iterator[None]:
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        yield
    logging.disable(logging.NOTSET)
