"""Gather the views that only `review` has, and the cards that an address asks for."""

import re
import time
import unicodedata
from collections.abc import Collection, Mapping

from werkzeug.datastructures import MultiDict

from bot.config import Config
from bot.feedback.track_record import load_cases, load_typed
from bot.output.pages.rows import Row
from bot.output.pages.text import as_read
from bot.output.pages.views import View, views_of
from bot.store import Store
from models.serving.folder import Card

_MOST_NEAR_MISSES = 200
_MOST_THREADS = 50
_FACETS = ("author", "thread", "kind", "type", "outcome", "subreddit")
_ORDER = re.compile(r"(-?)(time|attack|risk)")
_STRAIGHT = str.maketrans("‘’ʼ“”", "'''\"\"")


def load_views(store: Store, config: Config, card: Card, also: Collection[str]) -> dict[str, View]:
    """Gather every view. The comments in `also` are among all cards, flagged or not."""
    lowest = min(
        config.rules(name).attack_threshold_for(card)
        for name in store.subreddits.followed() or [""]
    )
    near = store.overview.near_misses(lowest / 2, _MOST_NEAR_MISSES)
    now = store.subreddits.reddit_time(time.time())
    heating = store.overview.likely_to_turn(now, _MOST_THREADS)
    edited = store.scores.edited_after_report()
    named = {*near, *heating, *edited, *also}
    cases = load_cases(store, config, named)
    shared = views_of(cases, named)
    typed = [Row(case, typed=True) for case in load_typed(store).values()]
    disputed = shared.pop("disputed")
    return shared | {
        "edited": View(
            "Comments that were edited into an attack, and that Reddit takes no second report on.",
            [Row(cases[name], cases) for name in edited if name in cases],
            "Edited",
        ),
        "near": View(
            "The highest scores that the bot did not flag.",
            [Row(cases[name], cases) for name in near if name in cases],
            "Near misses",
            "attack",
        ),
        "heating": View(
            "Exchanges of the last day in which an attack may come next.",
            [Row(cases[name], cases, by_risk=True) for name in heating if name in cases],
            "Likely to turn",
            "risk",
        ),
        "marked": View(
            "Every comment and typed text that anyone has marked.",
            [row for row in shared["all"].rows if row.case.marks] + typed,
            "Marked",
        ),
        "disputed": View(
            disputed.about, disputed.rows + [row for row in typed if row.case.disputed], "Disputed"
        ),
        "typed": View("Texts that moderators typed and marked.", typed, "Typed"),
    }


def matching(views: Mapping[str, View], query: MultiDict[str, str], moderator: str) -> list[Row]:
    """Find the cards for an address, in order. Any `id` in it names cards from whichever view."""
    if ids := set(query.getlist("id")):
        return [row for row in views["all"].rows + views["typed"].rows if row.comment.id in ids]
    view = views.get(query.get("view", ""), views["flags"])
    rows = view.rows
    for key in _FACETS:
        if value := query.get(key):
            rows = [row for row in rows if value in row.facets[key]]
    if marked := query.get("marked"):
        rows = [row for row in rows if marked in _marked(row, moderator)]
    if words := _plain(query.get("words", "")):
        rows = [row for row in rows if words in _text(row)]
    order = _ORDER.fullmatch(query.get("order", ""))
    rising, rank = order.groups() if order else ("", view.order)
    return sorted(rows, key=lambda row: row.ranks[rank], reverse=not rising)


def _marked(row: Row, moderator: str) -> set[str]:
    """List the choices of the filter by mark under which a card is found."""
    names = {one.moderator for one in row.marks_on(row.subject) if not one.outdated}
    if moderator in names:
        return {"mine"}
    if not row.subject.has_text:
        return set()
    return {"not-mine"} if names else {"not-mine", "no"}


def _text(row: Row) -> str:
    bodies = (as_read(turn.body or "") for turn in row.judgement.chain)
    return _plain(" ".join([row.labels, *bodies]))


def _plain(text: str) -> str:
    """Make text alike whatever its case, spacing or style of quotation marks."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().translate(_STRAIGHT).split())
