"""Comments a second, as whole processes: `hominem replay` beside Detoxify, in the same run."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.inputs import in_threads, real_bodies, write_archive
from tests.process import COMMAND

app = typer.Typer(add_completion=False)


@app.command(hidden=True)
def detoxify(archive: Path) -> None:
    from models.evaluation.detoxify import Detoxify

    print(Detoxify()([json.loads(line)["body"] for line in archive.read_text().splitlines()]))


@app.command()
def compare(data: Annotated[Path, typer.Option()], comments: int = 1000, rounds: int = 3) -> None:
    """On ordinary comments arranged in threads. The tools take turns, to share any noise."""
    with tempfile.TemporaryDirectory() as folder:
        archive = str(
            write_archive(Path(folder, "a.jsonl"), in_threads(real_bodies(data, comments)))
        )
        commands = {
            "Detoxify": [sys.executable, "-m", __spec__.name, "detoxify", archive],
            "hominem replay": [COMMAND, "replay", archive],
            "hominem replay --json": [COMMAND, "replay", archive, "--json"],
        }
        rates: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(rounds):
            for name, command in commands.items():
                start = time.perf_counter()
                subprocess.run(command, check=True, capture_output=True)
                rates[name].append(comments / (time.perf_counter() - start))
    peer = statistics.median(rates["Detoxify"])
    for name, measured in rates.items():
        median = statistics.median(measured)
        print(
            f"{name:22} {median:6.1f} comments a second ({min(measured):.1f}-{max(measured):.1f}"
            f" over {rounds} runs of {comments}), {median / peer:.1f} times Detoxify"
        )


if __name__ == "__main__":
    app()
