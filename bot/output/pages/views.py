"""Sort cards into the lists that a page offers. Each of its figures is the length of one."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from bot.feedback.scorecard import COUNTED
from bot.outcomes.case import Case
from bot.output.pages.rows import Row
from models.automod.rules import Finding


class View(NamedTuple):
    about: str
    rows: list[Row]
    tab: str | None = None  # a view without a tab is reached through its figure
    order: str = "time"


_HOLDS: dict[str, Callable[[Case], bool]] = COUNTED | {
    "flags": lambda case: bool(case.flag),
    "unfiled": lambda case: bool(case.flag and not case.filed),
    "all": lambda _: True,
}
_ABOUT = {
    "flags": "Every report and early warning, filed or not.",
    "reports": "Reports that were filed, or would have been outside a trial.",
    "missed": "Attacks that moderators removed and the bot did not report.",
    "warnings": "Early warnings that were filed, or would have been outside a trial.",
    "unfiled": "Flags that a budget held back, or that were never sent.",
    "upheld": "Reports that moderators agreed with.",
    "dismissed": "Reports that moderators disagreed with.",
    "unknown": "Reports that have no verdict.",
    "caught": "Attacks that moderators removed and the bot reported.",
    "unread": "Attacks that were gone before the bot could read them.",
    "timed": "Reports on comments that a moderator removed at a known time.",
    "warnings_followed": "Early warnings that were followed by an attack.",
    "warnings_on_attacks": "Early warnings on a comment that was itself an attack.",
    "warnings_useful": "Early warnings that were marked worth a look.",
    "warnings_needless": "Early warnings that were marked not worth a look.",
    "disputed": "Comments that one moderator marked an attack and another no attack.",
    "all": "Cards from all the views.",
}
_TABS = {"flags": "All flags", "reports": "Reports", "missed": "Missed"}


def views_of(
    cases: Mapping[str, Case], also: Collection[str] = (), found: Mapping[str, Finding] = {}
) -> dict[str, View]:
    """Sort the flagged and judged cases, and those in `also`, into the views of both pages.

    `found` holds what AutoModerator rules made of any of them.
    """
    rows = [
        Row(case, cases, automod=found.get(name))
        for name, case in cases.items()
        if case.flag or case.judged or name in also or name in found
    ]
    return {
        name: View(about, [row for row in rows if _HOLDS[name](row.case)], _TABS.get(name))
        for name, about in _ABOUT.items()
    }


def automod_views(rows: list[Row]) -> dict[str, View]:
    """Sort the cards by whether AutoModerator rules, the model or both would have reported them."""
    found = [row for row in rows if row.automod]
    return {
        "automod": View("Comments that the AutoModerator rules match.", found, "AutoModerator"),
        "automod_only": View(
            "Comments that the AutoModerator rules match and the model does not report.",
            [row for row in found if row.case.flag != "report"],
            "Rules only",
        ),
        "model_only": View(
            "Comments that the model reports and the AutoModerator rules do not match.",
            [row for row in rows if row.case.flag == "report" and not row.automod],
            "Model only",
        ),
    }
