"""`hominem review`: the running bot's decisions, for a moderator to mark right or wrong.

Other users of the server can reach loopback, and other sites can aim a browser at it. So every
path starts with a secret, and only this host and this origin are answered.
"""

import logging
import secrets
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from flask import Flask, Response, abort, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from bot.config import Config
from bot.deciding.trying import check_text
from bot.feedback import thresholds
from bot.feedback.scorecard import scorecard
from bot.feedback.track_record import load_cases, load_typed
from bot.moderation import Mark
from bot.outcomes.case import Case
from bot.output.pages.render import page, parts
from bot.output.pages.rows import Row
from bot.store import Store
from bot.store.marks import text_key
from models.errors import InputError
from models.loading import load_scorer
from models.serving.scores import Scoring

T = TypeVar("T")

_MOST_NEAR_MISSES = 200
_MOST_THREADS = 50
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself carries the rest
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _View(NamedTuple):
    label: str
    order: str
    empty: str
    rows: list[Row]


class _Marking(msgspec.Struct):
    id: str
    mark: Mark | None


class _Typed(msgspec.Struct):
    text: str
    attack: bool | None = None


def serve(config: Config, port: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C."""
    store = Store.open(Path(config.database), create=False)
    token = secrets.token_urlsafe(24)
    app = create_app(store, config, load_scorer(config.model_folders), token)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        # One thread, since neither the database nor the scorer may be used by two at once.
        server: Any = create_server(
            app, host="127.0.0.1", port=port, threads=1, max_request_body_size=2**20
        )
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; choose another with --port") from error
    announce(f"http://127.0.0.1:{server.effective_port}/{token}/")
    server.run()


def create_app(store: Store, config: Config, scorer: Scoring, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]  # on any port, for a tunnel's sake

    @app.before_request
    def guard() -> None:
        own = f"http://{request.host}"
        if request.headers.get("Origin", own if request.method == "GET" else None) != own:
            abort(403, "Only the review page itself may ask this.")
        given = request.path.lstrip("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the link that `hominem review` printed. Each start prints a new one.")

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
        return Response(str(error), 400, mimetype="text/plain")

    @app.errorhandler(sqlite3.OperationalError)
    def wait(error: Exception) -> Response:
        return Response(f"database: {error}", 503, mimetype="text/plain")

    @app.get(f"/{token}/")
    def show() -> str:
        cases, views = _views(store, config, scorer)
        name = request.args.get("view", "reports")
        view = views.get(name) or abort(404, "There is no such view.")
        review = {
            "view": name,
            "order": view.order,
            "empty": view.empty,
            "views": [(key, one.label, len(one.rows)) for key, one in views.items()],
            "problems": [
                f"r/{one}: {problem}"
                for one in store.subreddits.followed()
                for problem in thresholds.outdated(store, one, config.rules(one), scorer.card.id)
            ],
        }
        return page(store, config, scorer.card, cases, view.rows, review)

    @app.post(f"/{token}/mark")
    def mark() -> dict[str, str]:
        asked = _posted(_Marking)
        if asked.mark:
            store.marks.mark_comment(asked.id, asked.mark, time.time())
        else:
            store.marks.clear_comment(asked.id, "comment", "")
        cases = load_cases(store, config, [asked.id])
        row = Row(cases.get(asked.id) or abort(404, "That comment is no longer kept."))
        return {
            "outcome": row.outcome,
            "html": parts.outcome(row).strip(),
            "scorecard": parts.figures(scorecard(cases.values())),
        }

    def verdict(text: str) -> bool | None:
        case = load_typed(store).get(text_key(text))
        return case.is_attack if case else None

    @app.post(f"/{token}/score")
    def score() -> dict[str, object]:
        text = _posted(_Typed).text
        row = Row(Case(judgement=check_text(text, config, scorer).judgement))
        return {"html": parts.typed(row), "attack": verdict(text)}

    @app.post(f"/{token}/correct")
    def correct() -> dict[str, object]:
        asked = _posted(_Typed)
        if not check_text(asked.text, config, scorer).judgement.scores:
            raise InputError("the bot would not score this text")
        before = verdict(asked.text)
        store.marks.mark_text(asked.text, asked.attack, time.time())
        return {"before": before}

    return app


def _posted(kind: type[T]) -> T:
    return msgspec.json.decode(request.get_data(as_text=True), type=kind)


def _views(store: Store, config: Config, scorer: Scoring) -> tuple[list[Case], dict[str, _View]]:
    lowest = min(
        config.rules(name).attack_threshold_for(scorer.card)
        for name in store.subreddits.followed() or [""]
    )
    near = store.scores.near_misses(lowest / 2, _MOST_NEAR_MISSES)
    heating = store.scores.likely_to_turn(time.time(), _MOST_THREADS)
    by_id = load_cases(store, config, [*near, *heating])
    cases = list(by_id.values())
    return cases, {
        "reports": _View(
            "Reports", "time", "Nothing has been flagged yet.", [Row(c) for c in cases if c.flag]
        ),
        "near": _View(
            "Near misses",
            "attack",
            "No other comment came near the threshold.",
            [Row(by_id[name]) for name in near if name in by_id],
        ),
        "heating": _View(
            "Likely to turn",
            "risk",
            "No exchange of the last day looks likely to turn into an attack.",
            [Row(by_id[name], by_risk=True) for name in heating if name in by_id],
        ),
        "missed": _View(
            "Missed",
            "time",
            "No attack is known that the bot left alone.",
            [Row(case) for case in cases if case.outcome == "missed" and case.judgement.scores],
        ),
    }
