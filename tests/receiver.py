"""A team's chat on loopback, which takes any service's JSON."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

SECRET = "hook-secret-3b9e"


class Receiver:
    def __init__(self) -> None:
        self.posts: list[dict[str, Any]] = []  # those that it took
        self.tries = 0
        self.status = 200
        self.answering = threading.Event()  # while it is clear, every request hangs
        self.answering.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.host}/{SECRET}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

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
