"""`hominem calibrate` finds the threshold for the number of reports that a team can read."""

import json
from collections import Counter
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import msgspec
from msgspec import Struct

from bot.archive.selection import select
from bot.archive.sources import Source
from bot.config import Config, subreddit_name
from bot.feedback.track_record import load_cases
from bot.feedback.workload import FEWEST_DAYS, FEWEST_REPORTS, Forecast, Traffic, traffic
from bot.output import terminal
from bot.store import Store
from bot.store.overview import Tally
from models.errors import InputError
from models.loading import load_card
from models.serving.folder import LOWEST_THRESHOLD, Card

_FLOORS = (0.9, 0.5, LOWEST_THRESHOLD)
"""Scores are read down to the first of these that lies below the threshold. Most are low."""


class Yield(Struct, frozen=True):
    """What a threshold would have done with the comments seen."""

    threshold: float
    reports_per_day: float
    caught: int  # of the comments removed as attacks


class Calibration(Struct, frozen=True, kw_only=True):
    subreddit: str | None
    weights: str
    comments: int
    days: float
    other_weights: int
    asked: float
    threshold: float
    forecast: Forecast
    attacks: int
    caught: int
    current: Yield
    config: list[str]  # the lines to set


def show(
    archives: Sequence[Source] | None,
    config: Config,
    per_day: float,
    typed: str | None,
    as_json: bool,
) -> bool:
    """Calibrate on archives, or else on the daemon's scores, and say whether all could be read."""
    card = load_card(config.model_folders)
    subreddit = subreddit_name(typed) if typed else None
    if archives:
        from bot.replay.replaying import replayed

        selection = select([subreddit] if subreddit else None, None, None)
        spool = replayed(archives, config, selection)
        found = calibrate(spool, config, card, per_day, subreddit)
    else:
        with Store.existing(Path(config.database)) as store:
            found = calibrate(store, config, card, per_day, subreddit)
            store.thresholds.note_calibrated(found.subreddit or "", found.threshold, found.weights)
    if as_json:
        print(json.dumps(msgspec.to_builtins(found)))
    else:
        terminal.out.print(advice(found, config))
    return not (archives and spool.problems)


def calibrate(
    store: Store, config: Config, card: Card, per_day: float, subreddit: str | None
) -> Calibration:
    only = _choose(store.overview.tallies(), subreddit)
    rules = config.rules(only)
    gaps = store.subreddits.gaps(only or "")
    timeline = store.scores.timeline(only, card.id)
    current = rules.attack_threshold_for(card)
    for floor in (min(current, one) for one in _FLOORS):
        strongest = store.scores.candidates(floor).scored
        scored = [one for one in strongest if only in (None, one.subreddit)]
        seen = traffic(scored, card.id, rules.reports_per_submission, gaps, timeline)
        _require_enough(seen, per_day)
        threshold = seen.threshold(per_day)
        if any(floor <= one.attack < threshold for one in seen.candidates.scored):
            break
    if not seen.reported(LOWEST_THRESHOLD):
        raise InputError(
            f"none of the {seen.comments:,} comments would be reported at any threshold"
        )
    attacks = {
        name
        for name, case in load_cases(store, config).items()
        if only in (None, case.comment.subreddit) and case.attack_score(card.id) is not None
    }

    def tried(threshold: float, budget: int) -> Yield:
        filed = {one.id for one in seen.reported(threshold, budget)}
        return Yield(threshold, len(filed) / seen.days, len(filed & attacks))

    forecast = seen.forecast(threshold)
    lines = [f"attack_threshold = {threshold}"]
    # A budget that an ordinary busy day uses up would hold reports back.
    if rules.reports_per_day < (room := ceil(max(forecast.busiest, 2 * forecast.mean))):
        lines.append(f"reports_per_day = {room}")
    if only in config.overrides or (only in config.subreddits and len(config.subreddits) > 1):
        lines.insert(0, f"[overrides.{only}]")
    return Calibration(
        subreddit=only,
        weights=card.id,
        comments=seen.comments,
        days=seen.days,
        other_weights=seen.other_weights,
        asked=per_day,
        threshold=threshold,
        forecast=forecast,
        attacks=len(attacks),
        caught=tried(threshold, max(room, rules.reports_per_day)).caught,
        current=tried(current, rules.reports_per_day),
        config=lines,
    )


def advice(found: Calibration, config: Config) -> str:
    def caught(count: int) -> str:
        return f"{count:,} of {found.attacks:,} ({count / found.attacks:.0%})"

    forecast, current = found.forecast, found.current
    place = f"r/{terminal.plain(found.subreddit)}: " if found.subreddit else ""
    lines = [
        f"{place}{found.comments:,} comments over {found.days:,.1f} days"
        f" ({found.comments / found.days:,.0f} a day).{_left_out(found.other_weights)}",
        "",
        f"A threshold of {found.threshold} would have made {forecast.mean:,.1f} reports a day:"
        f" {forecast.quietest:,.0f} on the quietest day, {forecast.busiest:,.0f} on the busiest.",
        f"If traffic stays as it is, expect {forecast.low:,.1f} to {forecast.high:,.1f} a day over"
        " the next week (95% interval).",
        f"The threshold now, {current.threshold:.5g}, makes {current.reports_per_day:,.1f} a day.",
    ]
    if abs(forecast.mean - found.asked) > found.asked / 10:
        lines.insert(2, f"No threshold gives {found.asked:g} a day here. This is the nearest.")
    if found.attacks:
        lines.append(
            f"Of the comments that moderators removed as attacks, {found.threshold} would have"
            f" caught {caught(found.caught)}; the threshold now, {caught(current.caught)}."
        )
    else:
        lines.append("No removal for an attack is on record, so what it would catch is unknown.")
    where, settings = "Set this near the top of the config", found.config
    if found.subreddit in config.overrides:
        where, settings = f"Set this in the config's table {settings[0]}", settings[1:]
    elif settings[0].startswith("["):
        where = "Add this at the very end of the config"
    lines += ["", f"{where}, and reload the bot:", ""]
    return "\n".join([*lines, *(f"    {line}" for line in settings)])


def _choose(tallies: Sequence[Tally], asked: str | None) -> str | None:
    scored: Counter[str | None] = Counter()
    for tally in tallies:
        scored[tally.subreddit] += tally.comments
    names = [name for name, _ in scored.most_common() if name]
    if asked and asked not in names:
        raise InputError(f"no comment of r/{asked} has been scored")
    if not asked and len(names) > 1:
        raise InputError(
            "each subreddit needs its own threshold: name one with --subreddit, such as "
            + ", ".join(names[:5])
        )
    return asked or next(iter(names), None)


def _require_enough(seen: Traffic, per_day: float) -> None:
    """Refuse too few days to show how days differ, or too few reports to give an interval."""
    if not per_day > 0:
        raise InputError("--per-day must be a number above 0")
    needed = max(FEWEST_DAYS, ceil(FEWEST_REPORTS / per_day))
    if seen.comments and not seen.dated:
        raise InputError("the comments have no times: calibrating needs `created_utc` on each")
    if round(seen.days) < needed:
        raise InputError(
            f"too little data: {per_day:g} reports a day takes {needed:,} days of comments to"
            f" calibrate, and those scored span {seen.days:.1f}.{_left_out(seen.other_weights)}"
            f" Let the bot run for {needed - seen.days:,.1f} more days, or name a longer archive"
        )


def _left_out(count: int) -> str:
    return f" {count:,} comments that other weights scored are left out." * bool(count)
