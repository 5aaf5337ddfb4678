"""An unfinished run, kept in the model folder as plain arrays."""

from collections import defaultdict
from pathlib import Path

import msgspec
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from models.errors import InputError

NAME = "checkpoint.safetensors"


class Progress(msgspec.Struct, frozen=True):
    course: str
    epoch: int = 0
    steps: int = 0  # done in that epoch
    hard: set[int] = set()
    seconds: float = 0.0  # of processor time


def progress(folder: Path) -> Progress | None:
    if not (path := folder / NAME).exists():
        return None
    try:
        with safe_open(path, "pt") as file:
            return msgspec.json.decode(file.metadata()["progress"], type=Progress)
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: delete it to start over") from error


def save(folder: Path, at: Progress, network: nn.Module, optimizer: Optimizer) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    folder.mkdir(exist_ok=True)
    partial = (folder / NAME).with_suffix(".partial")
    save_file(tensors, partial, {"progress": msgspec.json.encode(at).decode()})
    partial.replace(folder / NAME)


def restore(folder: Path, course: str, network: nn.Module, optimizer: Optimizer) -> Progress:
    if not (at := progress(folder)):
        return Progress(course)
    if at.course != course:
        raise InputError(f"{folder / NAME} is from other settings or data: delete it to start over")
    states: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, value in load((folder / NAME).read_bytes()).items():
        owner, name = key.split("/")
        states[owner][name] = value
    network.load_state_dict(states.pop("network"))
    moments = {int(number): state for number, state in states.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return at
