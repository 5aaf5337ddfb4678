"""Run `hominem automod ARCHIVE`: fit rules on most threads, and measure them on the others."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from math import inf

from msgspec.structs import replace

from bot.archive.selection import Selection
from bot.archive.sources import Source, expand
from bot.commands.automod.shipped import team_of
from bot.comment import Comment
from bot.config import Config
from bot.decision import Judgement
from bot.feedback.track_record import load_cases
from bot.outcomes.case import Case
from bot.output import comparison, terminal
from bot.output.pages.numbers import number
from bot.output.pages.period import Period, period
from bot.replay.comparing import Comparing, as_item
from bot.replay.reading import show_notes
from bot.replay.replaying import replaying
from bot.store.spooling.spool import Spool
from models.automod.evidence import Example, attended
from models.automod.fitting import fit
from models.automod.patterns import Pattern
from models.automod.rules import Ruleset
from models.automod.writing import Team, write_rules
from models.data.split import part_of
from models.errors import InputError
from models.loading import load_scorer

_FEWEST_COMMENTS = 100  # to fit to
_FEWEST_REPORTS = 20  # for a pace that is more than a guess


def show_fitted(
    sources: Sequence[Source], selection: Selection, config: Config, per_day: float
) -> bool:
    """Print the rules, and then how they did. Say whether all of the archives could be read."""
    if not 0 < per_day < inf:
        raise InputError("--per-day must be a number above 0")
    with closing(Spool()) as spool:
        judgements = _judged(spool, sources, selection, config)
        seen, cases = period(spool), load_cases(spool, config)
    fitting = [one for one in judgements if _is_for_fitting(one.comment)]
    others = [one for one in judgements if not _is_for_fitting(one.comment)]
    _require_enough(seen, len(fitting), len(others))

    subreddits = [name for name in seen.comments if name]
    team = team_of(config.rules(subreddits[0] if len(subreddits) == 1 else config.only_subreddit))
    daily = len(judgements) / seen.days
    names = {(one.comment.author or "").lower() for one in judgements}
    wanted = per_day / daily * len(fitting)
    patterns = _fitted(fitting, cases, team, wanted, names)
    about = (
        f"Made by hominem automod, to report about {per_day:g} comments a day. It was fitted to an"
        f" archive of {len(judgements):,} comments, {number(daily)} a day."
    )
    page = write_rules(patterns, team, about)
    print(page, end="", flush=True)

    comparing = Comparing(Ruleset(page))
    for judgement in others:
        comparing.show(judgement)
    result = comparing.result(cases[one.comment.id] for one in others if one.comment.id in cases)
    terminal.err.print(
        f"\nThe rules were fitted to {len(fitting):,} comments."
        " This is how they did in the threads that were kept apart from those."
    )
    terminal.err.print(comparison.table(result._replace(unapplied=())))
    terminal.err.print(_pace(len(result.found), daily / len(others), per_day, len(subreddits)))
    return not spool.problems


def _judged(
    spool: Spool, sources: Sequence[Source], selection: Selection, config: Config
) -> list[Judgement]:
    """Replay the archives, and list the comments that were scored, without their parents."""
    scorer = load_scorer(config.model_folders)
    with replaying(spool, config) as replay:
        had = replay.read(expand(sources), selection)
        show_notes(spool)
        if had.comments and not had.time:
            raise InputError("the comments have no times: --per-day needs `created_utc` on each")
        return [
            replace(one, chain=one.chain[-1:])
            for batch in replay.batches(scorer)
            for one in batch
            if one.scores
        ]


def _thread(comment: Comment) -> str:
    return f"t3_{comment.submission}" if comment.submission else comment.id


def _is_for_fitting(comment: Comment) -> bool:
    """Split as training does, so that the shipped model has not learnt the other threads either."""
    return part_of(_thread(comment)) == "train"


def _require_enough(seen: Period, fitting: int, others: int) -> None:
    if round(seen.days) < 1 or fitting < _FEWEST_COMMENTS or not others:
        raise InputError(
            f"too little data: fitting takes a day or more, in several threads, with"
            f" {_FEWEST_COMMENTS} comments to fit to and some to measure on. The archive spans"
            f" {seen.days:.1f} days, and has {fitting:,} and {others:,}. Without an archive,"
            " `hominem automod` prints the shipped rules"
        )


def _fitted(
    judgements: Sequence[Judgement],
    cases: Mapping[str, Case],
    team: Team,
    reports: float,
    names: set[str],
) -> list[Pattern]:
    """Spend on patterns the reports that `always_report` leaves. A verdict overrules a score."""
    listed = Ruleset(write_rules([], team, ""))
    examples = []
    for one in judgements:
        if one.scores and not listed.apply(as_item(comment := one.comment)):
            verdict = cases[comment.id].is_attack if comment.id in cases else None
            attack = one.scores.attack if verdict is None else verdict
            marked = attended(one.scores.spans)
            examples.append(Example(comment.body or "", _thread(comment), attack, marked))
    if (left := reports - (len(judgements) - len(examples))) < 0:
        raise InputError("the words in always_report alone make more reports than --per-day allows")
    return fit(examples, left, names)


def _pace(reports: int, daily_each: float, asked: float, subreddits: int) -> str:
    pace = reports * daily_each
    said = f"At that rate, the rules make {number(pace)} reports a day; you asked for {asked:g}."
    if subreddits > 1:
        said += f" That is for {subreddits} subreddits together: --subreddit fits to one."
    if reports < _FEWEST_REPORTS:
        said += " This rests on few reports, and a longer archive would make it surer."
    elif pace < asked / 2:
        said += " There are too few good patterns for more."
    return said
