"""Logs go to standard error: readable on a terminal, else one JSON object a line."""

import logging
import sys

import structlog
from structlog.typing import Processor


def configure_logs() -> None:
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        # repr() escapes whatever a comment might do to a terminal.
        renderer = structlog.dev.ConsoleRenderer(
            repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
        )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,  # without local variables, which hold secrets
            renderer,
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # Their warnings are of retries and overlapping runs, which the daemon accounts for itself.
    for library in ("apscheduler", "prawcore"):
        logging.getLogger(library).setLevel(logging.ERROR)
