"""Read comments with a default model: each passage first, then attention over the passages."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.serving.adapter import Adapter
from models.serving.folder import LOWEST_THRESHOLD, Card, loading
from models.serving.highlight import Floats, highlight, likely_types
from models.serving.networks import Encoder, Estimates, Logits, Screen
from models.serving.opinion import Opinion
from models.serving.scores import Span
from models.text.passages import Passage
from models.typology import ATTACK_TYPES, GRAVE_TYPES, TRIGGER_TYPES


class Reading(NamedTuple):
    """All that either classifier needs from one comment, so that it is encoded once."""

    attack: float = 0.0
    spans: tuple[Span, ...] = ()
    grave: bool = False
    heat: Sequence[float] = (0.0, 0.0, 0.0)  # what it adds to the risk, as each of the turns
    friction: float = -np.inf
    heating: Sequence[float] = ()  # each passage's share of the attention for that


class Reader:
    def __init__(self, folder: Path, card: Card, *, screened: bool = True) -> None:
        self._card, self._shaping = card, card.shaping
        self._opened = partial(Reader, folder, card, screened=screened)
        self._doubt = card.shaping.doubt_logit if screened else -np.inf
        self.encoder, self._screen = Encoder(folder), Screen(folder)
        self._opinion = Opinion.load(folder)
        self.adapter = Adapter.load(folder)
        if self.adapter:
            with loading(folder):
                self._encode(self.encoder.split("Does the adapter fit the encoder?")[0])

    def __reduce__(self) -> tuple[Callable[[], "Reader"], tuple[()]]:
        """Reach a new process as the folder to open, since a network cannot be copied."""
        return self._opened, ()

    def read(self, bodies: Sequence[str]) -> list[Reading]:
        """Read many comments at once. None affects another."""
        comments = list(map(self.encoder.split, bodies))
        readings = iter(self._pooled(worded) if (worded := list(filter(None, comments))) else ())
        return [next(readings) if passages else Reading() for passages in comments]

    def trigger(self, body: str, reading: Reading) -> Span | None:
        """Find the words of a comment that heat an exchange most."""
        if not (passages := self.encoder.split(body)):
            return None
        hottest = int(np.argmax(reading.heating))
        logits, shaping = self.encoder(passages[hottest].ids), self._shaping
        types = likely_types(
            TRIGGER_TYPES, logits.trigger_types, shaping.sure_trigger_type, shaping.further_type
        )
        weight = reading.heating[hottest]
        return highlight(passages[hottest], logits.trigger_words, weight, types)[0]

    def survey(self, comments: list[list[Passage]]) -> tuple[Estimates, NDArray[np.float64]]:
        """Screen the passages, and work out what each whole comment adds to their attack logits."""
        shaping = self._shaping
        found = self._screen([passage.ids for comment in comments for passage in comment])
        opinions: NDArray[np.float64] = np.zeros(len(comments))
        if self._opinion:
            opinions = self._opinion.logits(comments)
        elif found.cues is not None:
            pro, contra = np.maximum.reduceat(found.cues, _starts(comments)).sum(2, dtype=float).T
            opinions = pro - contra
        opinions = opinions.clip(shaping.mildest_opinion, shaping.harshest_opinion)
        tokens = [sum(len(passage.ids) for passage in comment) for comment in comments]
        shifts = shaping.opinion_weight * opinions - shaping.diluted(tokens)
        doubt = found.doubt + shaping.doubt_context * np.repeat(shifts, list(map(len, comments)))
        return found._replace(doubt=doubt), shifts

    def _pooled(self, comments: list[list[Passage]]) -> list[Reading]:
        passages = list(chain.from_iterable(comments))
        starts = _starts(comments)
        lengths = np.array([len(passage.ids) for passage in passages])
        found, shifts = self.survey(comments)
        exact = self._settle_doubts(passages, found)

        attention, pooled = _attend(found.attack, starts)
        heating, _ = _attend(found.friction, starts)
        tones = np.add.reduceat(found.tone * lengths[:, None], starts)
        heats = tones / np.add.reduceat(lengths, starts)[:, None]
        heats += np.add.reduceat(found.heat * heating[:, None], starts)
        frictions = np.maximum.reduceat(found.friction, starts)

        readings = []
        columns = (one.tolist() for one in (sigmoid(pooled + shifts), shifts, heats, frictions))
        for its, start, score, shift, heat, friction in zip(
            comments, starts, *columns, strict=True
        ):
            spans: tuple[Span, ...] = ()
            grave = False
            if score >= LOWEST_THRESHOLD:
                rows = start + np.argsort(-attention[start : start + len(its)], kind="stable")
                strong = sigmoid(found.attack[rows[1:]] + shift) >= self._card.attack_threshold / 2
                spans, grave = self._quote(
                    (passages[n], exact.get(n) or self._encode(passages[n]), float(attention[n]))
                    for n in rows[: 1 + strong.sum()]
                )
            its_heating = heating[start : start + len(its)].tolist()
            readings.append(Reading(score, spans, grave, heat, friction, its_heating))
        return readings

    def _settle_doubts(self, passages: list[Passage], found: Estimates) -> dict[int, Logits]:
        """Encode the passages that the screen doubts, and put the answers in place of its own."""
        wanted = doubtful = found.doubt > self._doubt
        if self.adapter:  # which changes attack logits alone, so that risks stay as they were
            cut = self._shaping.learnt_doubt_logit
            phrased = [self.adapter.has_phrase(passage.text) for passage in passages]
            wanted = doubtful | phrased | (cut is None or found.doubt > cut)
        exact = {row: self._encode(passages[row]) for row in np.flatnonzero(wanted).tolist()}
        for row, logits in exact.items():
            found.attack[row] = logits.attack
            if doubtful[row]:
                found.friction[row] = logits.friction
                found.tone[row], found.heat[row] = logits.tone, logits.heat
        return exact

    def _encode(self, passage: Passage) -> Logits:
        logits = self.encoder(passage.ids)
        return self.adapter.correct(passage, logits) if self.adapter else logits

    def _quote(
        self, attended: Iterable[tuple[Passage, Logits, float]]
    ) -> tuple[tuple[Span, ...], bool]:
        """Find the spans of these passages, strongest first, and say whether any is grave."""
        shaping = self._shaping
        spans: list[Span] = []
        grave = False
        for passage, logits, weight in attended:
            types = likely_types(
                ATTACK_TYPES, logits.attack_types, shaping.sure_type, shaping.further_type
            )
            found = highlight(passage, logits.attack_words, weight, types)
            # The windows of a long sentence overlap.
            spans += [a for a in found if all(a.end <= b.start or b.end <= a.start for b in spans)]
            if shaping.grave_logit is None:
                grave |= types[0] in GRAVE_TYPES
            else:
                grave |= bool(logits.grave >= shaping.grave_logit)
        return tuple(sorted(spans, key=lambda span: -span.weight)), grave


def sigmoid(logits: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-np.asarray(logits, float))))


def _starts(comments: list[list[Passage]]) -> list[int]:
    """Say at which row each comment's passages start."""
    return list(accumulate(map(len, comments[:-1]), initial=0))


def _attend(logits: Floats, starts: list[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Give the softmax and the log-sum-exp over each comment's passages."""
    pooled = np.logaddexp.reduceat(logits.astype(float), starts)
    return np.exp(logits - np.repeat(pooled, np.diff([*starts, len(logits)]))), pooled
