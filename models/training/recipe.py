"""Every setting of a training run. The defaults make the shipped models."""

from dataclasses import dataclass

from models.serving.shaping import Shaping

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}


@dataclass(frozen=True)
class Recipe:
    """How the default model's encoder is tuned."""

    encoder: str = ENCODER
    seed: int = 0
    epochs: int = 5
    batch_passages: int = 96
    learning_rate: float = 2e-4
    head_learning_rate: float = 1e-3
    word_dropout: float = 0.05
    easy_share: float = 0.1  # of the plainly harmless passages, drawn anew for each epoch
    hard_logit: float = -3.0  # a harmless passage that scores above this is never left out
    # After the first of these epochs all harmless passages are scored, and later the hard ones.
    mining_epochs: tuple[int, ...] = (1, 2)
    # The attack score wanted for a passage marked at level 0 to 3: in real traffic and the further
    # sets, in what r/changemyview's moderators removed, and in what they left standing.
    targets: tuple[float, ...] = (0.0, 0.03, 0.5, 1.0)
    removed_targets: tuple[float, ...] = (0.0, 0.25, 0.9, 1.0)
    standing_targets: tuple[float, ...] = (0.0, 0.03, 0.45, 0.95)
    removed_weight: float = 1.5
    unlabelled_comments: int = 6000  # of real traffic, taken as harmless
    pair_weight: float = 0.9
    pair_share: float = 0.6  # of the epochs that a model-written pair takes part in
    scarce_cases: tuple[str, ...] = ("slang", "bots", "grave")  # which take part in all
    buried_share: float = 0.15  # as often again, a case is read among calm sentences
    # Weights of the losses, beside 1 for each passage's attack score.
    comment_loss: float = 1.0
    words_loss: float = 1.0
    types_loss: float = 0.4
    levels_loss: float = 0.4
    grave_loss: float = 0.6
    dilution: float = 0.6


@dataclass(frozen=True)
class TriggerRecipe:
    """How the trigger classifier is fitted to the tuned encoder."""

    unlabelled_exchanges: int = 1500  # of the advice traffic, taken as friendly
    real_weight: float = 0.2  # of an exchange from real traffic, beside 1 for the moderators' own
    turn_shares: tuple[float, ...] = (1.0, 1.0, 1.5)  # of the weights on the turns' mean states
    # Penalties: on those weights, on those of hostility, and on reacting to a change of topic.
    state_decay: float = 400.0
    sign_decay: float = 5.0
    topic_penalty: float = 0.4


@dataclass(frozen=True)
class ScreenRecipe:
    """How the screen learns to copy the encoder."""

    comments: int = 24_000  # unlabelled ones that it learns from, beside an epoch of the encoder's
    epochs: int = 8
    learning_rate: float = 4e-3
    easy_share: float = 0.3  # of the plainly harmless passages, drawn anew for each epoch
    suspect_logit: float = -1.0  # it is to doubt a passage whose attack logit is above this
    heated_logit: float = 2.0  # or whose friction is above this
    passed_share: float = 0.05  # of ordinary passages, that the encoder then reads


@dataclass(frozen=True)
class OpinionRecipe:
    """How the second opinion is fitted."""

    buckets: int = 2**19
    fewest_comments: int = 3  # that a term must be in
    moderated_weight: float = 6.0  # of the moderators' own attacks and calm comments, beside 1
    looseness: float = 2.0  # the inverse of the penalty on the weights


@dataclass(frozen=True)
class Cuts:
    """Where the default thresholds go, on validation data. The strictest limit holds."""

    harmless_reports: float = 0.105  # the share of the reports on labelled real traffic
    ordinary_reported: float = 0.007
    calm_reported: float = 0.005
    unlabelled_reported: float = 0.003  # of the harmless comments, where no traffic is labelled
    exchanges_warned: float = 0.01  # of those that no attack follows


SHAPING = Shaping(
    dilution=Recipe.dilution,
    opinion_weight=0.8,
    mildest_opinion=-2.5,
    harshest_opinion=3.0,
    doubt_context=0.5,
    grave_logit=-2.5,
    sure_type=0.45,
    sure_trigger_type=0.7,
)


@dataclass(frozen=True)
class TitleRecipe:
    """How the default rater is made."""

    encoder: str = ENCODER
    seed: int = 0
    epochs: int = 3
    batch_titles: int = 24
    learning_rate: float = 1e-4
    head_learning_rate: float = 2e-3
    longest: int = 96  # tokens read of a title, of which Reddit allows 300 characters
    pieces: int = 18_000  # of the encoder's vocabulary that are kept
