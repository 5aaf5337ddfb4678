"""Round an ONNX encoder's large matrix products to eight bits, with scales fixed in advance.

ONNX Runtime's own quantisers give a whole tensor one scale. A few of an encoder's channels are far
larger than the rest, so the rest are rounded coarsely, and the scores then differ between
processors. Here each channel has a scale of its own, which the weights take up.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from models.serving.highlight import Floats

_DOMAIN = "com.microsoft"  # of ONNX Runtime's own operators
_EVENNESS = 0.7  # at 1 every channel fills the eight bits, and the weights lose most precision
_LARGEST_WEIGHT = 63  # or the fast sums of x86 processors without VNNI would overflow


class _Channels(NamedTuple):
    """What values each channel of a tensor takes."""

    low: Floats
    high: Floats
    mean: Floats


def quantise(
    model: onnx.ModelProto, names: Collection[str], passages: Sequence[Sequence[int]]
) -> None:
    """Replace the named look-ups and products. `passages` are a sample of what they will read."""
    graph = model.graph
    products = {n.output[0]: n for n in graph.node if n.name in names and n.op_type == "MatMul"}
    seen = _observe(model, sorted({node.input[0] for node in products.values()}), passages)
    constants: dict[str, Any] = {one.name: numpy_helper.to_array(one) for one in graph.initializer}
    constants["unit"] = np.array(1, np.float32)
    nodes, steps = [], {}
    for node in graph.node:
        if node.name in names and node.op_type == "Gather":
            nodes += _look_up(node, constants)
            continue
        if not (node.input and node.input[0] in products):
            nodes += [] if node.output[0] in products else [node]
            continue
        source, matrix = products[node.input[0]].input
        scaled, rounded, zero = (f"{source}_{part}" for part in ("scaled", "rounded", "zero"))
        if source not in steps:
            steps[source], zero_point = _steps(seen[source].low, seen[source].high)
            constants |= {f"{source}_per_step": 1 / steps[source], zero: np.uint8(zero_point)}
            nodes += [
                helper.make_node("Mul", [source, f"{source}_per_step"], [scaled]),
                helper.make_node("QuantizeLinear", [scaled, "unit", zero], [rounded]),
            ]
        exact = constants[matrix] * steps[source][:, None]
        scales = np.abs(exact).max(0) / _LARGEST_WEIGHT + 1e-12
        weights = np.rint(exact / scales)
        # The bias makes up for what rounding the weights does to the average input.
        lost = (seen[source].mean / steps[source]) @ (exact - weights * scales)
        bias = constants[node.input[1]] + lost
        inputs = [rounded, matrix, "unit", f"{matrix}_scales", zero, "", f"{matrix}_bias"]
        constants |= {matrix: weights.astype(np.int8), inputs[3]: scales, inputs[6]: bias}
        nodes.append(helper.make_node("MatMulIntegerToFloat", inputs, node.output, domain=_DOMAIN))

    nodes = _with_skips(nodes, {name for node in nodes if node.domain for name in node.output})
    used = {name for node in nodes for name in node.input}
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.ClearField("initializer")
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name)
        for name, value in constants.items()
        if name in used
    )
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))


def _look_up(node: onnx.NodeProto, constants: dict[str, Any]) -> list[onnx.NodeProto]:
    """Round a table of vectors, each with a scale of its own."""
    table, rows = node.input
    scales = np.abs(constants[table]).max(1, keepdims=True) / 127 + 1e-12
    names = [f"{table}_{part}" for part in ("scales", "rows", "floats", "row_scales")]
    constants |= {table: np.rint(constants[table] / scales).astype(np.int8), names[0]: scales}
    return [
        helper.make_node("Gather", [table, rows], [names[1]]),
        helper.make_node("Cast", [names[1]], [names[2]], to=onnx.TensorProto.FLOAT),
        helper.make_node("Gather", [names[0], rows], [names[3]]),
        helper.make_node("Mul", names[2:], node.output),
    ]


def _with_skips(nodes: list[onnx.NodeProto], products: set[str]) -> list[onnx.NodeProto]:
    """Join each residual sum with the normalisation after it, which then runs far faster."""
    sums = {n.output[0]: n for n in nodes if n.op_type == "Add" and products & set(n.input)}
    joined: list[onnx.NodeProto] = []
    for node in nodes:
        if node.op_type == "LayerNormalization" and (total := sums.get(node.input[0])):
            inputs = [*total.input, *node.input[1:]]
            epsilon = helper.get_node_attr_value(node, "epsilon")
            joined.remove(total)
            node = helper.make_node(
                "SkipLayerNormalization", inputs, node.output, domain=_DOMAIN, epsilon=epsilon
            )
        joined.append(node)
    return joined


def _steps(low: Floats, high: Floats) -> tuple[Floats, int]:
    """Choose what one step of eight bits is worth in each channel, and which step is zero."""
    shape = np.maximum(np.maximum(high, -low), 1e-3) ** _EVENNESS
    below, above = (-low / shape).max(), (high / shape).max()
    zero = int(np.clip(np.rint(255 * np.median(-low / (high - low + 1e-9))), 8, 128))
    if zero > 64:  # The values lie on both sides of zero.
        return shape * max(below, above) / 127, 128
    return np.maximum(shape * above / (255 - zero), -low / zero), zero


def _observe(
    model: onnx.ModelProto, names: list[str], passages: Sequence[Sequence[int]]
) -> dict[str, _Channels]:
    opened = onnx.ModelProto()
    opened.CopyFrom(model)
    opened.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    network = onnxruntime.InferenceSession(opened.SerializeToString())
    tokens = sum(map(len, passages))
    seen: dict[str, _Channels] = {}
    for passage in passages:
        for name, [rows] in zip(names, network.run(names, {"tokens": [passage]}), strict=True):
            low, high, mean = seen.get(name, (0, 0, 0))
            seen[name] = _Channels(
                np.minimum(low, rows.min(0)),
                np.maximum(high, rows.max(0)),
                mean + rows.sum(0) / tokens,
            )
    return seen
