"""Stand in for a team's chat on loopback, and take any service's JSON."""

import json
import threading
from http.server import BaseHTTPRequestHandler
from typing import Any

from tests.loopback import Loopback

SECRET = "hook-secret-3b9e"


class Receiver(Loopback):
    def __init__(self) -> None:
        self.posts: list[dict[str, Any]] = []  # those that it took
        self.tries = 0
        self.status = 200
        self.answering = threading.Event()  # while it is clear, every request hangs
        self.answering.set()
        super().__init__(self._handler())
        self.url = f"json://{self.host}/{SECRET}"

    def messages(self, words: str = "") -> list[str]:
        """List the messages with these words in them, however they were gathered into posts."""
        texts = [post.get("message") or post["content"] for post in self.posts]
        return [one for text in texts for one in text.split("\n\n") if words in one]

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                post = json.loads(self.rfile.read(int(self.headers["content-length"])))
                receiver.tries += 1
                receiver.answering.wait()
                if (status := receiver.status) == 200:
                    receiver.posts.append(post)
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_: Any, **__: Any) -> None:
                pass

        return Handler
