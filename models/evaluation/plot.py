"""Plot how much is caught against how much moderators would have to read."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from models.errors import InputError
from models.evaluation.metrics import budget_curve
from models.evaluation.trials import RATES, Classified
from models.serving.folder import Task

MAKER = "hominem-evaluate-plot"  # kept in the file, so that a later plot may replace it
_SIGNED = ("png", "svg", "pdf", "ps", "eps")  # the formats that can hold it
_UNITS = {"attack": "comments", "trigger": "exchanges"}


def plot_format(file: Path) -> str:
    """Give the format that a file's suffix asks for. Without one it is PNG."""
    formats = FigureCanvasBase.get_supported_filetypes()
    if (name := file.suffix[1:].lower() or "png") not in formats:
        raise InputError(f"{file}: a plot's name must end in one of {', '.join(formats)}")
    return name


def plot(trials: Mapping[Task, Mapping[str, Classified]], budget: float, file: Path) -> None:
    """Draw a panel for each task, with a line for each tool."""
    figure = Figure(figsize=(5.5 * len(trials), 4), layout="constrained")
    panels = figure.subplots(1, len(trials), squeeze=False)[0]
    for panel, (task, tools) in zip(panels, trials.items(), strict=True):
        for name, trial in tools.items():
            curve = budget_curve(trial.all_positives, trial.harmless, RATES[task])
            panel.step(*curve, where="post", label=name)
        panel.axvline(budget, color="grey", linestyle=":", label="budget")
        panel.set(
            title=f"{task.capitalize()}s, at 1 in {1 / RATES[task]:.0f}",
            xlabel=f"Reports filed per 1,000 {_UNITS[task]}",
            ylabel="Recall",
            xscale="log",
            xlim=(min(0.5, budget / 2), 1000),
            ylim=(0, 1.02),
        )
        panel.legend(loc="upper left")
    name = plot_format(file)
    signature = {"Creator": MAKER} if name in _SIGNED else None
    figure.savefig(file, format=name, dpi=130, metadata=signature)
