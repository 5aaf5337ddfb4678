"""Put into words what an archive had, what it lacked, and what that switches off."""

from collections.abc import Iterator

from bot.archive.selection import EVERYTHING, Selection
from bot.config import Config
from bot.store.spooling.findings import Coverage
from bot.store.spooling.spool import Spool

_MOST_COLUMNS = 40
# For each thing that a comment can have: its key, and what is lost without it.
_USES = {
    "parent": ("parent_id", "there are no reply chains, no risk scores and no early warnings"),
    "author": ("author", "there are no early warnings, and bots and ignore_users are not skipped"),
    "time": ("created_utc", "no budget applies, and there are no figures for a day"),
    "subreddit": ("subreddit", "--subreddit and a subreddit's own settings do not apply"),
}


def found(spool: Spool, had: Coverage, selection: Selection, renamed: int) -> Iterator[str]:
    """Say what the selected comments had, and what was left out or changed on the way."""
    yield (
        f"Of {had.comments:,} comment{'s' * (had.comments != 1)}, {had.parent:,} had a parent"
        f" in the archive, {had.author:,} an author, {had.time:,} a time"
        f" and {had.subreddit:,} a subreddit."
    )
    missing = {name: use for name, use in _USES.items() if not getattr(had, name)}
    for name, (_, lost) in missing.items():
        stray = name == "parent" and spool.some_parent()
        why = f" The parents given, such as {stray!r:.40}, are no comments here." if stray else ""
        yield f"With no {name}s, {lost}.{why}"
    if missing and spool.findings.unused:
        yield _unused(spool, next(iter(missing.values()))[0])
    if renamed:
        yield f"Comments that shared an id with a different one, and got a suffix: {renamed:,}."
    if selection != EVERYTHING:
        yield from (f"{one}." for one in _unplaced(spool.coverage(selected=False), selection))


def idle_settings(spool: Spool, config: Config) -> Iterator[str]:
    """Name the settings of the config that the archive gives nothing to work on."""
    every = [config.rules(name) for name in (None, *config.overrides)]
    if any(rules.ignore_flairs for rules in every) and not spool.has_flairs():
        yield "The archive has no flairs, so ignore_flairs did nothing. Add its submissions."


def nothing_left(spool: Spool, selection: Selection) -> str:
    """Say why no comment was selected, naming the filter that is to blame."""
    left_out = spool.coverage(selected=False)
    reached = left_out.subreddit if selection.subreddits else left_out.comments
    if reached or spool.findings.later:
        limits = {"--since": selection.since, "--until": selection.until}
        options = " with ".join(name for name, time in limits.items() if time is not None)
        cause = f"{options} leaves nothing: the archive holds no comments of that time"
    elif selection.subreddits:
        options = " ".join(f"--subreddit {name}" for name in selection.subreddits)
        cause = f"{options} leaves nothing: the archive holds no comments of that subreddit"
    elif posts := spool.count_posts():
        cause = (
            f"the archive holds no comments, only posts ({posts:,}). If they are comments beside"
            " their post's title, add --column link_title=title"
        )
    else:
        cause = "no comments could be read" if spool.problems else "the archive holds no comments"
    if spool.findings.unused and selection == EVERYTHING:
        return f"{cause}. {_unused(spool, 'body')}"
    return ". ".join([cause, *_unplaced(left_out, selection)])


def no_labels(spool: Spool) -> str:
    advice = "no comment has a `label` (1 for an attack, 0 otherwise) or a `violated_rule`"
    return f"{advice}. {_unused(spool, 'label')}" if spool.findings.unused else advice


def _unplaced(left_out: Coverage, selection: Selection) -> Iterator[str]:
    if selection.subreddits and (count := left_out.comments - left_out.subreddit):
        yield f"--subreddit leaves out comments that name no subreddit: {count:,}"
    if selection[1:] != (None, None) and (count := left_out.comments - left_out.time):
        yield f"--since and --until leave out comments that have no time: {count:,}"


def _unused(spool: Spool, key: str) -> str:
    names = sorted(spool.findings.unused, key=str.lower)
    more = f" and {len(names) - _MOST_COLUMNS:,} more" if names[_MOST_COLUMNS:] else ""
    listed = ", ".join(name[:40] for name in names[:_MOST_COLUMNS])
    return f"Columns not used: {listed}{more}. To use one, name it as in --column {key}=NAME."
