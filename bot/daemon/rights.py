"""Find out what the bot's account may do in a subreddit."""

from typing import NamedTuple

from bot.reddit.client import Reddit, Refusal


class Rights(NamedTuple):
    moderator: bool
    edited_queue: bool
    mod_log: bool


def rights_in(reddit: Reddit, subreddit: str, *, live: bool) -> Rights:
    """Ask Reddit for the account's rights, and refuse to go live without a moderator's."""
    try:
        permissions = _to_go_live(reddit, subreddit) if live else reddit.permissions(subreddit)
    except Refusal:
        if live:
            raise
        permissions = None  # If it matters to a dry-run, reading the comments will say so.
    if permissions is None:
        return Rights(moderator=False, edited_queue=False, mod_log=False)
    return Rights(
        moderator=True,
        edited_queue=not {"all", "posts"}.isdisjoint(permissions),
        mod_log=not {"*", "modlog"}.isdisjoint(reddit.scopes()),
    )


def _to_go_live(reddit: Reddit, subreddit: str) -> set[str]:
    if reddit.read_only:
        raise Refusal(
            f"cannot go live in r/{subreddit}: missing credential `password` (with `username`)"
            " or `refresh_token`, for a moderator's account"
        )
    if {"*", "report"}.isdisjoint(reddit.scopes()):
        raise Refusal(f"cannot go live in r/{subreddit}: `refresh_token` lacks the scope `report`")
    permissions = reddit.permissions(subreddit)
    if permissions is None:
        raise Refusal(
            f"cannot go live in r/{subreddit}: u/{reddit.name()} is not a moderator there;"
            " invite the account, or set dry_run = true"
        )
    return permissions
