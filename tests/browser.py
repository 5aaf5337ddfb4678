"""A real browser, and `review` served to it."""

import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, ViewportSize, sync_playwright
from werkzeug.serving import make_server

from bot.config import Config
from bot.review.access import Gate
from bot.review.server import create_app
from bot.store import Store
from models.serving.scores import Scoring
from tests.process import COMMAND, ENVIRONMENT

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
NARROW = ViewportSize(width=320, height=568)
PHONE = ViewportSize(width=390, height=740)
DESKTOP = ViewportSize(width=1280, height=800)
SECRET = "the-secret"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def reviewing(config: Path, *arguments: object) -> Iterator[str]:
    """Run `hominem review` until it is killed, and give the first address that it prints."""
    command = [COMMAND, "review", "--config", str(config), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            assert process.stdout
            yield re.findall(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def save(store: Store, path: Path) -> None:
    """Keep a replay as a database that `review` can open."""
    store._db.execute("VACUUM INTO ?", [str(path)])


class Served:
    """`review` on loopback, which can be stopped and then started again on the same port."""

    def __init__(self, store: Store, config: Config, scorer: Scoring) -> None:
        self._app = create_app(store, config, scorer, Gate(store.links, None, SECRET))
        self._port = 0

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._server = make_server("127.0.0.1", self._port, self._app)
        self._port = self._server.port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def link(self, secret: str = SECRET) -> str:
        return f"http://127.0.0.1:{self._port}/{secret}/"
