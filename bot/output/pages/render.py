"""The one template behind the file and `review`. A page needs nothing from anywhere else."""

from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.config import Config
from bot.feedback.scorecard import scorecard
from bot.feedback.workload import traffic
from bot.outcomes.case import Case
from bot.output.pages.curve import curves
from bot.output.pages.rows import Row
from bot.output.pages.text import visible
from bot.store import Store
from models.data.split import fingerprint
from models.serving.folder import Card

MOST_ROWS = 10_000

_TEMPLATES = Environment(
    loader=PackageLoader("bot.output.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: visible(value) if type(value) is str else value,
)
_TEMPLATES.filters["number"] = lambda value: f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
parts: Any = _TEMPLATES.get_template("parts.html").module


def _inline(*names: str) -> tuple[Markup, str]:
    """The code, and the hash by which the page's policy lets it run."""
    folder = files("bot.output.pages") / "templates"
    code = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Markup(code), f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def page(
    store: Store,
    config: Config,
    card: Card,
    cases: Collection[Case],
    rows: Sequence[Row],
    review: dict[str, Any] | None = None,
) -> str:
    """`cases` make the summary, and `rows` are shown."""
    scored = store.scores.count_by_subreddit()
    names = [name for name, _ in scored.most_common() if name]
    only = names[0] if len(names) == 1 else None
    rules = config.rules(only)
    gaps = store.subreddits.gaps(only or "")
    seen = traffic(store.scores.oldest_first(None), card.id, rules.reports_per_submission, gaps)
    attacks = [score for case in cases if (score := case.attack_score(card.id)) is not None]
    trained_on = set(card.trained_on)
    familiar = sum(
        fingerprint(f"t3_{case.comment.submission}") in trained_on
        for case in cases
        if case.attack_score(card.id) is not None
    )
    style, style_hash = _inline("style.css")
    script, script_hash = _inline("list.js", *["review.js"] * bool(review))
    return _TEMPLATES.get_template("page.html").render(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {style_hash}; script-src {script_hash};"
        f" img-src data:; base-uri 'none'; form-action 'none'"
        + "; connect-src 'self'"
        * bool(review),
        review=review,
        subreddits=names,
        comments=scored.total(),
        traffic=seen,
        flags=Counter(case.filed or "unfiled" for case in cases if case.flag),
        scorecard=scorecard(cases),
        familiar=familiar,
        judged=bool(review) or any(case.ruling.state or case.is_attack for case in cases),
        curves=curves(seen, attacks, rules.attack_threshold_for(card)),
        rows=rows[:MOST_ROWS],
        left_out=max(0, len(rows) - MOST_ROWS),
        weights=card.id,
    )
