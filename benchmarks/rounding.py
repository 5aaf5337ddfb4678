"""How far scores move between two versions of ONNX Runtime, or between two processors.

Run `save` in one place and `compare` in the other.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import onnxruntime
import typer

from benchmarks.inputs import real_bodies
from models.serving.scorer import Scorer
from models.training.thresholds import logits

app = typer.Typer(add_completion=False)
Data = Annotated[Path, typer.Option()]


@app.command()
def save(file: Path, data: Data) -> None:
    np.savez(file, logits=_logits(data), version=onnxruntime.__version__)


@app.command()
def compare(file: Path, data: Data) -> None:
    saved = np.load(file)
    moved = np.abs(saved["logits"] - _logits(data))
    print(
        f"ONNX Runtime {saved['version']} against {onnxruntime.__version__}, n = {len(moved):,}:"
        f" the logit moves by {np.quantile(moved, 0.99):.3f} or less in 99%, and {moved.max():.3f}"
        f" at most. {np.sum(moved > 0.05)} move by more than 0.05."
    )


def _logits(data: Path) -> np.ndarray:
    bodies = real_bodies(data, 3000, ("attack", "heated", "calm"))
    return logits([one.attack for one in Scorer().score([[body] for body in bodies])])


if __name__ == "__main__":
    app()
