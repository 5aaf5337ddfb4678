"""Run the installed `hominem` command as users run it."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, Self

COMMAND = str(Path(sys.executable).with_name("hominem"))
# Nothing of the person who runs the tests may lead PRAW to their account, or through a proxy.
ENVIRONMENT = {
    key: value
    for key, value in os.environ.items()
    if not key.lower().startswith("praw_") and not key.lower().endswith("_proxy")
} | {"XDG_CONFIG_HOME": os.devnull, "COLUMNS": "120"}


def hominem(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    options = {"env": ENVIRONMENT, "timeout": 600} | options
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def write_config(folder: Path, reddit: dict[str, Any], **settings: Any) -> Path:
    def lines(table: dict[str, Any]) -> list[str]:
        return [f"{key} = {json.dumps(value)}" for key, value in table.items()]

    path = folder / "hominem.toml"
    settings = {"subreddits": ["changemyview"]} | settings
    path.write_text("\n".join([*lines(settings), "[reddit]", *lines(reddit), ""]))
    return path


def rows(folder: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(folder / "hominem.db", timeout=30)) as connection:
        return connection.execute(query).fetchall()


def damage(folder: Path) -> None:
    """Overwrite the first page of the database's comments."""
    [(start,)] = rows(
        folder,
        """SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size
           WHERE name = 'comments'""",
    )
    with (folder / "hominem.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 512)


def until(condition: Callable[[], object], patience: float = 60) -> None:
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the awaited state never came")
        time.sleep(0.02)


class Daemon:
    """Runs `hominem run`, with its log in a file beside the config."""

    def __init__(
        self, config: Path, *arguments: str, clock_error: float | None = None, **options: Any
    ) -> None:
        """Given a `clock_error` in seconds, its clock is that fast and can be set."""
        self._clock = config.with_name("clock_error")
        command = [COMMAND]
        if clock_error is not None:
            self.set_clock(clock_error)
            command = [sys.executable, str(Path(__file__).with_name("wrong_clock.py"))]
            command.append(str(self._clock))
        self.log = config.with_name("log.jsonl")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "run", "--config", str(config), *arguments],
                **{"stderr": log, "env": ENVIRONMENT, **options},
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def set_clock(self, error: float) -> None:
        (written := self._clock.with_suffix(".new")).write_text(str(error))
        written.replace(self._clock)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def peak_mb(self) -> int:
        peak = Path(f"/proc/{self.process.pid}/status").read_text().partition("VmHWM:")[2].split()
        return int(peak[0]) * 1024 // 10**6 if peak else 0

    def reload(self) -> None:
        """Send SIGHUP, and wait until the daemon has taken the config or refused it."""

        def answers() -> int:
            return len(self.events("reloading") + self.events("config_refused"))

        before = answers()
        self.process.send_signal(signal.SIGHUP)
        until(lambda: answers() > before)

    def events(self, name: str) -> list[dict[str, Any]]:
        whole_lines = self.log.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, whole_lines) if event["event"] == name]
