"""From people's verdicts to a new model folder, and whether it is any better than the old."""

import random
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import msgspec
import numpy as np

from models.auc import auc
from models.data import behaviour
from models.data.split import fingerprints
from models.errors import InputError
from models.learning import Lesson
from models.learning.encoded import Encoded, encode
from models.learning.fitting import Fitter
from models.serving.adapter import Adapter
from models.serving.folder import CARD, DEFAULT, read_card, write_card
from models.serving.reader import sigmoid
from models.serving.scorer import Scorer
from models.serving.shaping import Shaping
from models.text.passages import Splitter

FEWEST = 15  # verdicts of each kind
MOST, _MOST_TEXT = 1000, 2_000_000  # verdicts and characters of each kind, to bound the time
_FOLDS = 5
_LEEWAY = 0.01  # of AUC
_WIDENING = 0.5  # of the screen's doubt at most, which about half as many passages again pass
_FEWER_CAUGHT, _MORE_FALSE = 0.02, 0.01  # shares of the behaviour suite that may be lost


@dataclass(frozen=True)
class Standing:
    """How one model does. Each count is of comments that reach the model's own threshold."""

    auc: float  # on held-back verdicts, as are the next two
    attacks: int
    others: int
    to_report: int  # of the behaviour suite, as is the next
    to_leave: int


@dataclass(frozen=True)
class Comparison:
    old: Standing
    new: Standing
    sizes: Standing  # what each count is out of
    phrases: tuple[str, ...] = ()  # that the new model has picked up

    @property
    def objection(self) -> str | None:
        """Say why the new model is not to be recommended, if it is not."""
        old, new, sizes = self.old, self.new, self.sizes
        # A phrase of a few uses cannot be learnt from four fifths of them, so it gets leeway.
        if new.auc <= old.auc - _LEEWAY * bool(self.phrases):
            return "it tells the held-back verdicts apart no better"
        if old.to_report - new.to_report > _FEWER_CAUGHT * sizes.to_report:
            return "it misses more of the behaviour suite's attacks"
        if new.to_leave - old.to_leave > _MORE_FALSE * sizes.to_leave:
            return "it reports more of the behaviour suite's harmless comments"
        return None


def learn(lessons: Iterable[Lesson], base: Path, out: Path) -> Comparison:
    if (card := read_card(base)).model != DEFAULT:
        raise InputError(f"{base} is a {card.model}: only a default model can learn from verdicts")
    if out.exists():
        raise InputError(f"{out} already exists: name a new folder")
    old = Scorer(base)
    chosen = usable(lessons, old.reader.encoder.split)
    try:
        shutil.copytree(base, out, ignore=lambda *_: [CARD], copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror or error}") from error
    try:
        comments = encode(old.reader, [lesson.text for lesson in chosen], "Verdicts")
        attacks = [lesson.is_attack for lesson in chosen]
        fit = Fitter(old.reader, card.attack_threshold)
        adapter = fit(comments, chosen)
        adapter.save(out)
        doubt = _doubt(card.shaping, adapter, comments, card.attack_threshold)
        submissions = (f"t3_{one.submission}" for one in chosen if one.submission)
        card = msgspec.structs.replace(
            card,
            command=f"{card.command}; hominem learn --out MODEL",
            licences=card.licences | {"a community's verdicts": "not known"},
            format=2,
            shaping=msgspec.structs.replace(card.shaping, learnt_doubt_logit=doubt),
            figures={},
            trained_on=sorted({*card.trained_on, *fingerprints(submissions)}),
        )
        write_card(out, card)
    except BaseException:
        shutil.rmtree(out)
        raise
    before = [comment.logit(fit.start) for comment in comments]
    cases = behaviour.CLASSIC.texts()
    suite = [
        [text for kind in kinds for text in cases[kind]]
        for kinds in (behaviour.CLASSIC.to_report, behaviour.CLASSIC.to_leave)
    ]
    return Comparison(
        _standing(old, before, attacks, suite),
        _standing(Scorer(out), _held_back(fit, comments, chosen), attacks, suite),
        Standing(1.0, attacks.count(True), attacks.count(False), *map(len, suite)),
        tuple(sorted(adapter.phrases.keys() - fit.start.phrases.keys())),
    )


def usable(lessons: Iterable[Lesson], split: Splitter) -> list[Lesson]:
    """Take each text once, by the last word on it. Past the limits, sample each kind."""
    distinct = sorted({lesson.text: lesson for lesson in lessons}.values())
    random.Random(0).shuffle(distinct)
    attacks, others = (
        _first([one for one in distinct if one.is_attack == kind], split) for kind in (True, False)
    )
    if min(len(attacks), len(others)) < FEWEST:
        raise InputError(
            f"learning needs {FEWEST} verdicts of each kind, and has {len(attacks)} attacks and"
            f" {len(others)} others: mark more in `hominem review`, near misses too."
            " To get more or fewer reports, use `hominem calibrate`"
        )
    return attacks + others


def _first(lessons: list[Lesson], split: Splitter) -> list[Lesson]:
    lengths = accumulate(len(lesson.text) for lesson in lessons[:MOST])
    within = zip(lessons, lengths, strict=False)
    return [one for one, length in within if length <= _MOST_TEXT and split(one.text)]


def _doubt(shaping: Shaping, adapter: Adapter, comments: list[Encoded], threshold: float) -> float:
    """Widen the screen, which knows nothing of the adapter, for what the adapter now reports."""
    doubts = [
        float(comment.doubts[comment.attention(adapter).argmax()])
        for comment in comments
        if sigmoid(comment.logit(adapter)) >= threshold
        if not any(map(adapter.has_phrase, comment.texts))
    ]
    widest = shaping.doubt_logit - _WIDENING
    needed = max(min(doubts, default=np.inf) - 0.01, widest)
    earlier = np.inf if shaping.learnt_doubt_logit is None else shaping.learnt_doubt_logit
    return min(shaping.doubt_logit, needed, earlier)


def _held_back(fit: Fitter, comments: list[Encoded], lessons: list[Lesson]) -> list[float]:
    """Give each comment's logit from an adapter that saw nothing of its submission."""
    groups = [lesson.group for lesson in lessons]
    ranked = Counter(groups).most_common()
    fold_of = {group: rank % _FOLDS for rank, (group, _) in enumerate(ranked)}
    folds = [fold_of[group] for group in groups]
    adapters = {}
    for fold in set(folds):
        rest = [number for number, its in enumerate(folds) if its != fold]
        taught = [lessons[number] for number in rest]
        adapters[fold] = fit([comments[number] for number in rest], taught) if rest else fit.start
    return [comment.logit(adapters[fold]) for comment, fold in zip(comments, folds, strict=True)]


def _standing(
    scorer: Scorer, logits: Sequence[float], attacks: list[bool], suite: list[list[str]]
) -> Standing:
    threshold = scorer.card.attack_threshold
    scores = sigmoid(logits)
    high, low = scores[attacks], scores[np.logical_not(attacks)]
    reported = (
        sum(one.attack >= threshold for one in scorer.score([[text] for text in texts]))
        for texts in suite
    )
    return Standing(
        auc(high, low),
        int((high >= threshold).sum()),
        int((low >= threshold).sum()),
        *reported,
    )
