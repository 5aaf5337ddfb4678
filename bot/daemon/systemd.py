"""Tell systemd how the daemon is doing, as sd_notify(3) describes."""

import os
import socket
from contextlib import suppress


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            abstract = address.startswith("@")
            channel.sendto(
                state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if abstract else address
            )
