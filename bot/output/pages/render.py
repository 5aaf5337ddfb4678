"""Fill in the templates of both pages. A page needs nothing from anywhere else."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.comment import Comment
from bot.moderation import Mark
from bot.outcomes.case import MARKS
from bot.output.pages.numbers import number, score
from bot.output.pages.summary import Summary
from bot.output.pages.text import visible
from bot.output.pages.views import View
from bot.store.marks import QUESTIONS, Marking, Question

_CHOSEN_FROM_LISTS = ("kind", "type", "outcome", "subreddit")


def version(comment: Comment) -> int:
    """Give a number that changes with the text, so that a mark is tied to the words it is on."""
    return crc32((comment.body or "").encode())


def answering(marks: Iterable[Marking], question: Question) -> list[Marking]:
    return [one for one in marks if QUESTIONS[one.mark] == question]


def mark_of(marks: Iterable[Marking], moderator: str) -> Mark | None:
    """Give a moderator's latest mark on the text as it now reads."""
    return {one.moderator: one.mark for one in marks if not one.outdated}.get(moderator)


_TEMPLATES = Environment(
    loader=PackageLoader("bot.output.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: visible(value) if type(value) is str else value,
)
_TEMPLATES.globals.update(MARKS=MARKS, QUESTIONS=QUESTIONS)
_TEMPLATES.filters.update(
    answering=answering,
    commas="{:,}".format,
    mark_of=mark_of,
    number=number,
    percent="{:.0%}".format,
    score=score,
    version=version,
)
cards: Any = _TEMPLATES.get_template("cards.html").module


@cache
def _inline(*names: str) -> tuple[Markup, str]:
    """Join files of code, and give the hash by which the page's policy lets that code run."""
    folder = files("bot.output.pages") / "templates"
    code = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Markup(code), f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def fragment(template: str, **context: object) -> str:
    return _TEMPLATES.get_template(template).render(context)


def page(
    template: str,
    scripts: Sequence[str],
    summary: Summary,
    views: Mapping[str, View],
    **context: object,
) -> str:
    """Render a whole page, whose own scripts follow those that both pages share."""
    style, style_hash = _inline("style.css")
    script, script_hash = _inline("list.js", "charts.js", *scripts)
    facets = [row.facets for row in views["all"].rows]
    return fragment(
        template,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {style_hash}; script-src {script_hash};"
        " connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
        summary=summary,
        views=views,
        choices={
            key: sorted({value for one in facets for value in one[key] if value})
            for key in _CHOSEN_FROM_LISTS
        },
        **context,
    )
