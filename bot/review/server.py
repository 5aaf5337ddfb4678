"""`hominem review`: serve the running bot's decisions, for moderators to mark."""

import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, g, request
from msgspec.structs import replace
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from bot.config import Config
from bot.deciding.trying import check_text
from bot.feedback import thresholds
from bot.feedback.track_record import load_cases, load_typed
from bot.outcomes.case import Case
from bot.output.pages.charts import charts
from bot.output.pages.render import cards, fragment, page
from bot.output.pages.rows import Row
from bot.output.pages.summary import summarise
from bot.review import marking
from bot.review.access import Address, Gate
from bot.review.listing import load_views, matching
from bot.store import Store
from bot.store.faults import lasting
from bot.store.links import new_secret
from bot.store.marks import text_key
from models.errors import InputError
from models.loading import load_scorer
from models.serving.scores import Scoring

T = TypeVar("T")

_FIRST_CARDS = 50
_SCRIPTS = ("server.js", "outbox.js", "marks.js", "keys.js", "review.js")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself carries the rest
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class _Typed(msgspec.Struct):
    text: str


def serve(config: Config, port: int, url: str | None, announce: Callable[[str], None]) -> None:
    """Serve on loopback until Ctrl-C. Behind the proxy at `url`, only personal links open it."""
    address = None if url is None else Address(url)
    proxy = address if address and address.secure else None
    store = Store.open(Path(config.database), create=False)
    secret = None if address else new_secret()
    app = create_app(
        store, config, load_scorer(config.model_folders), Gate(store.links, proxy, secret)
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server: Any = create_server(
            app,
            host="127.0.0.1",
            port=port,
            url_prefix=address.path if address else "",
            threads=1,  # neither the database nor the scorer may be used by two at once
            max_request_body_size=2**20,
            clear_untrusted_proxy_headers=False,  # the gate reads them
        )
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; choose another with --port") from error
    local = Address(f"http://127.0.0.1:{server.effective_port}")
    if address:
        announce(f"Listening at {local.link()} for {address.link()}")
        announce("Only personal links open it. `hominem invite NAME` issues one.")
    else:
        announce(f"Open {local.link(secret)}")
        announce("Whoever has this link can read and mark. Ctrl-C ends it.")
    server.run()


def create_app(store: Store, config: Config, scorer: Scoring, gate: Gate) -> Flask:
    app = _guarded_app(gate)

    @app.get("/")
    @app.get("/<secret>/")
    def show(**_: str) -> Response:
        views = load_views(store, config, scorer.card, request.args.getlist("id"))
        rows = matching(views, request.args, g.moderator)
        html = page(
            "review.html",
            _SCRIPTS,
            summarise(store, scorer.card, views, archive=False),
            views,
            rows=rows[: request.args.get("limit", _FIRST_CARDS, int)],
            total=len(rows),
            moderator=g.moderator,
            home=f"{request.script_root}/",
            problems=[
                f"r/{one}: {problem}"
                for one in store.subreddits.followed()
                for problem in thresholds.outdated(store, one, config.rules(one), scorer.card.id)
            ],
        )
        gate.remember(response := Response(html))
        return response

    @app.get("/workload")
    def workload() -> str:
        cases = load_cases(store, config).values()
        return fragment("charts.html", charts=charts(store, config, scorer.card, cases))

    @app.post("/mark")
    def mark() -> str:
        change = _posted(marking.Change)
        if change.moderator != g.moderator:
            abort(403, "Someone else's link was opened in this browser. Open your own again.")
        marks = marking.apply(store, change)
        return str(cards.answers(change.id, change.question, marks, g.moderator))

    @app.post("/score")
    def score() -> str:
        judgement = check_text(_posted(_Typed).text, config, scorer).judgement
        key = text_key(judgement.comment.body or "")
        judgement = replace(judgement, chain=(replace(judgement.comment, id=key),))
        marked = load_typed(store).get(key)
        case = Case(judgement=judgement, marks=marked.marks if marked else ())
        return str(cards.card(Row(case, typed=True), g.moderator))

    return app


def _guarded_app(gate: Gate) -> Flask:
    """Make an app that answers only whom the gate admits, and refuses in plain text.

    The page tries a mark again after any refusal but a 422, which is final.
    """
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = gate.hosts
    # A redirect would name the link over plain HTTP, which is all that this side of a proxy sees.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False

    @app.before_request
    def admit() -> None:
        if not request.routing_exception:
            g.moderator = gate.admit()

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(InputError)
    @app.errorhandler(msgspec.DecodeError)
    def reject(error: Exception) -> Response:
        return Response(str(error), 422, mimetype="text/plain")

    @app.errorhandler(sqlite3.DatabaseError)
    def wait(error: sqlite3.DatabaseError) -> Response:
        fault = lasting(error, "The bot's database") or f"The database says: {error}"
        return Response(f"{fault}.", 503, mimetype="text/plain")

    return app


def _posted(kind: type[T]) -> T:
    return msgspec.json.decode(request.get_data(as_text=True), type=kind)
