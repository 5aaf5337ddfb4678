"""Judge one typed text as the bot would a comment, or say why a comment was reported or not."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bot.case import Case
from bot.chains import bodies, build_chains
from bot.comment import LONGEST_BODY, Comment
from bot.config import Config, Rules
from bot.links import parse_link
from bot.policy import History, decide, skip, unreadable
from bot.records import Verdict
from models.errors import InputError
from models.loading import load_scorer
from models.scores import Scoring


class Checked(NamedTuple):
    verdict: Verdict
    threshold: float  # for attacks, as it is set now
    recorded: Case | None = None  # the daemon's own decision, if it made one


def check_text(text: str, config: Config, scorer: Scoring | None = None) -> Checked:
    if not text.strip():
        raise InputError("there is no text to check")
    if len(text) > LONGEST_BODY:
        raise InputError(f"the text is over {LONGEST_BODY:,} characters")
    storable = text.encode(errors="replace").decode()
    scorer = scorer or load_scorer(config.model_folders)
    return _judge((Comment("", storable),), config.rules(None), scorer)


def check_link(url: str, config: Config) -> Checked:
    """From the daemon's database where that has the comment. Reddit is asked only otherwise."""
    from bot.store import Store  # slow to import, and a typed text needs none

    name = parse_link(url).comment
    if name is None:
        raise InputError(f"{url} is a whole thread: link one comment, or use `hominem replay`")
    scorer = load_scorer(config.model_folders)
    database = Path(config.database)
    case = Store.open(database).cases(config, [name]).get(name) if database.exists() else None
    if case and case.comment.body is not None:
        threshold = config.rules(case.comment.subreddit).attack_threshold_for(scorer.card)
        return Checked(case.verdict, threshold, case)
    chain = _fetch(name, config)
    checked = _judge(chain, config.rules(chain[-1].subreddit), scorer)
    if not case:
        return checked
    # The text has expired, so the highlight is new. The scores and the decision are on record.
    now, then = checked.verdict.scores, case.verdict.scores
    scores = replace(now, attack=then.attack, risk=then.risk) if now and then else then
    return Checked(replace(case.verdict, chain=chain, scores=scores), checked.threshold, case)


def _fetch(name: str, config: Config) -> tuple[Comment, ...]:
    from bot.reddit import Outage, Reddit  # PRAW is slow to import

    reddit = Reddit(config.reddit)
    try:
        found = reddit.fetch([name])
        chains = build_chains(found, lambda ids: {one.id: one for one in reddit.fetch(ids)})
    except Outage as outage:
        raise InputError(f"{outage}: try again later") from outage
    if not chains:
        raise InputError(f"Reddit has no comment {name} that this account can read")
    return chains[0]


def _judge(chain: tuple[Comment, ...], rules: Rules, scorer: Scoring) -> Checked:
    """With no budget used up. A skipped comment is still scored, if a model may read it."""
    threshold = rules.attack_threshold_for(scorer.card)
    skipped = skip(chain[-1], rules)
    if skipped and unreadable(chain[-1]):
        return Checked(Verdict(chain, None, skipped), threshold)
    [scores] = scorer.score([bodies(chain)])
    decision = skipped or decide(chain, scores, rules, scorer.card, History, 0.0)
    return Checked(Verdict(chain, scores, decision), threshold)
