"""Take up a changed config: check it in another process, and start afresh only if it is good.

All that the daemon knows is in the store, so a fresh start loses nothing.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NoReturn

import structlog

from bot.config import Config
from bot.daemon.notifying.channels import open_channels
from bot.daemon.rights import rights_in
from bot.reddit.client import Outage, Reddit, Refusal
from bot.store import Store
from models.errors import InputError
from models.loading import load_scorer

log = structlog.get_logger()


def check(config: Config, subreddits: Sequence[str], dry_run: bool) -> None:
    """Raise if a config would stop the bot, or make a subreddit fail that does not fail now."""
    open_channels(config, subreddits)
    load_scorer(config.model_folders)
    reddit = Reddit(config.reddit)
    failing = _failing(Path(config.database))
    refused = 0
    for name in subreddits:
        try:
            rights_in(reddit, name, live=not (dry_run or config.rules(name).dry_run))
            reddit.newest(name)
        except Outage:
            return  # It says nothing about the config.
        except Refusal:
            refused += 1
            if name not in failing or refused == len(subreddits):
                raise


def _failing(database: Path) -> Collection[str]:
    if not os.access(database.parent, os.W_OK):
        raise InputError(f"cannot write in {database.parent}: set `database`")
    if not database.exists():
        return ()
    with Store.existing(database) as store:
        return [name for name, one in store.subreddits.followed().items() if one.problem]


class Reloader:
    """Answers SIGHUP. The bot goes on working while the config is checked."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._command = [sys.executable, *sys.orig_argv[1:]]
        self._on_terminal = sys.stderr.isatty()
        self._asked = False
        self._check: subprocess.Popen[str] | None = None
        signal.signal(signal.SIGHUP, self._hang_up)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])

    def has_good_config(self) -> bool:
        """Start a check if one was asked for, and say whether the latest has just passed."""
        if self._asked:
            self._asked = False
            self.close()
            self._check = subprocess.Popen(
                [*self._command, "--check"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
        if not self._check or self._check.poll() is None:
            return False
        finished, self._check = self._check, None
        last_line = finished.communicate()[1].strip().rpartition("\n")[2]
        if finished.returncode:
            log.error("config_refused", problem=last_line.removeprefix("hominem: "))
        return not finished.returncode

    def start_afresh(self) -> NoReturn:
        """Replace this process with a new daemon. A SIGHUP meanwhile waits for that one."""
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
        if self._asked:
            signal.raise_signal(signal.SIGHUP)
        log.info("reloading")
        os.execv(sys.executable, self._command)

    def close(self) -> None:
        if self._check:
            self._check.kill()
            self._check.communicate()

    def _hang_up(self, *_: object) -> None:
        if self._on_terminal and not sys.stderr.isatty():
            self._stop.set()  # Here the signal means that the bot's terminal has closed.
        self._asked = True
