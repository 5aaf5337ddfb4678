"""`hominem check`, given a link, says why that comment was reported or not."""

from pathlib import Path

from msgspec.structs import replace

from bot.comment import Comment
from bot.config import Config
from bot.deciding.chains import build_chains
from bot.deciding.trying import Checked, check_chain
from bot.feedback.track_record import load_cases
from bot.reddit.links import parse_link
from bot.store import Store
from models.errors import InputError
from models.loading import load_scorer


def check_link(url: str, config: Config) -> Checked:
    """Find the daemon's decision on a comment, or else fetch the comment and judge it now."""
    name = parse_link(url).comment
    if name is None:
        raise InputError(f"{url} is a whole thread: link one comment, or use `hominem replay`")
    scorer = load_scorer(config.model_folders)
    case = None
    if (database := Path(config.database)).exists():
        with Store.existing(database) as store:
            case = load_cases(store, config, [name]).get(name)
    if case and case.comment.body is not None:
        threshold = config.rules(case.comment.subreddit).attack_threshold_for(scorer.card)
        return Checked(case.judgement, threshold, case)
    chain, flair = _fetch(name, config)
    checked = check_chain(chain, config.rules(chain[-1].subreddit), scorer, flair)
    if not case:
        return checked
    # The text has expired, so the highlight is new. The scores and the decision are on record.
    now, then = checked.judgement.scores, case.judgement.scores
    scores = replace(now, attack=then.attack, risk=then.risk) if now and then else then
    return Checked(replace(case.judgement, chain=chain, scores=scores), checked.threshold, case)


def _fetch(name: str, config: Config) -> tuple[tuple[Comment, ...], str | None]:
    """Fetch a comment with its earlier turns, and its submission's flair if that matters."""
    from bot.reddit.client import Outage, Reddit  # PRAW is slow to import

    reddit = Reddit(config.reddit)

    def lookup(ids: set[str]) -> dict[str, Comment]:
        return {one.comment.id: one.comment for one in reddit.fetch(ids)}

    try:
        chains = build_chains(list(lookup({name}).values()), lookup)
        if not chains:
            raise InputError(f"Reddit has no comment {name} that this account can read")
        comment = chains[0][-1]
        minded = config.rules(comment.subreddit).ignore_flairs
        posts = reddit.posts([comment.submission]) if minded and comment.submission else []
    except Outage as outage:
        raise InputError(f"{outage}: try again later") from outage
    return chains[0], posts[0].flair if posts else None
