"""Judge one typed text, as the bot would a comment."""

from bot.comment import LONGEST_BODY, Comment
from bot.config import Config
from bot.policy import History, decide, skip
from bot.records import Verdict
from models.errors import InputError
from models.loading import load_scorer


def check_text(text: str, config: Config) -> tuple[Verdict, float]:
    """Also the attack threshold that it was held against."""
    if not text.strip():
        raise InputError("there is no text to check")
    if len(text) > LONGEST_BODY:
        raise InputError(f"the text is over {LONGEST_BODY:,} characters")
    chain = (Comment("", text),)
    rules = config.rules(None)
    scorer = load_scorer(config.model_folders)
    threshold = rules.attack_threshold or scorer.card.attack_threshold
    if skipped := skip(chain[0], rules):
        return Verdict(chain, None, skipped), threshold
    [scores] = scorer.score([[text]])
    return Verdict(
        chain, scores, decide(chain, scores, rules, scorer.card, History, 0.0)
    ), threshold
