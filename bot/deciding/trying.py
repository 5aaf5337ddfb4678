"""Judge a text or a reply chain as the bot would, with no store and no budget used up."""

from typing import NamedTuple

from bot.comment import LONGEST_BODY, Comment
from bot.config import Config, Rules
from bot.deciding.chains import bodies
from bot.deciding.policy import decide, skip
from bot.deciding.word_list import with_listed_words
from bot.decision import Judgement
from bot.outcomes.case import Case
from bot.report import History
from models.errors import InputError
from models.loading import load_scorer
from models.serving.scores import Scoring
from models.text.surrogates import mended


class Checked(NamedTuple):
    judgement: Judgement
    threshold: float  # for attacks, as it is set now
    recorded: Case | None = None  # the daemon's own decision, if it made one


def check_text(
    text: str, config: Config, scorer: Scoring | None = None, subreddit: str | None = None
) -> Checked:
    """Judge a text by a subreddit's settings, by default those of the config's only one."""
    if not text.strip():
        raise InputError("there is no text to check")
    if len(text) > LONGEST_BODY:
        raise InputError(f"the text is over {LONGEST_BODY:,} characters")
    scorer = scorer or load_scorer(config.model_folders)
    rules = config.rules(subreddit or config.only_subreddit)
    return check_chain((Comment("", mended(text)),), rules, scorer)


def check_chain(
    chain: tuple[Comment, ...], rules: Rules, scorer: Scoring, flair: str | None = None
) -> Checked:
    """Judge the last comment. One that the bot skips is still scored, if a model may read it."""
    threshold = rules.attack_threshold_for(scorer.card)
    skipped = skip(chain[-1], rules, flair)
    if skipped and chain[-1].unreadable:
        return Checked(Judgement(chain, None, skipped), threshold)
    [scores] = scorer.score([bodies(chain)])
    scores = with_listed_words(scores, chain[-1].body or "", rules.always_report)
    decision = skipped or decide(chain, scores, rules, scorer.card, History, 0.0)
    return Checked(Judgement(chain, scores, decision), threshold)
