"""Serve one of the papers' models. Each does one task, and needs the `train` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from models.papers.architectures.ssae_nn import SsaeNn
from models.papers.architectures.words import TURN, Text, collate
from models.papers.folder import load_network
from models.papers.leaving_out import most_missed
from models.papers.wording import Part, joined, parts_of, title_text
from models.serving.folder import LOWEST_THRESHOLD, Card
from models.serving.highlight import Floats, highlight
from models.serving.scores import Ratings, Scores, Span
from models.typology import OTHER


class PaperModel:
    def __init__(self, folder: Path, card: Card, *, with_spans: bool = True) -> None:
        """Spans cost far more than scores, so what only measures scores goes without."""
        self.card = card
        self._network = load_network(card.model, folder)
        self._with_spans = with_spans

    def score(
        self, chains: Sequence[Sequence[str]], trigger_from: float = LOWEST_THRESHOLD
    ) -> list[Scores]:
        return list(map(self._attack if "attack" in self.card.tasks else self._trigger, chains))

    def rate(self, titles: Sequence[str]) -> list[Ratings]:
        """Rate each title. The model's one rating stands in both places."""
        ratings = (2 * self._chance(title_text(title)) for title in titles)
        return [Ratings(rating, rating) for rating in ratings]

    def _attack(self, chain: Sequence[str]) -> Scores:
        attack, spans, _ = self._judge(chain[-1:])
        return Scores(attack, spans)

    def _trigger(self, chain: Sequence[str]) -> Scores:
        if len(chain) < 3:
            return Scores(0.0)
        risk, spans, turn = self._judge(chain)
        return Scores(0.0, (), risk, spans[0] if spans else None, turn)

    def _judge(self, bodies: Sequence[str]) -> tuple[float, tuple[Span, ...], int]:
        """Give the score, the spans behind it, and the turn that they are in."""
        parts = parts_of(bodies)
        chance = self._chance(joined(parts)) if parts else 0.0
        if chance < LOWEST_THRESHOLD or not self._with_spans:
            return chance, (), len(bodies) - 1
        if isinstance(self._network, SsaeNn):
            part, weights = _most_attended(parts, self._network)
            share = min(float(weights.sum()), 1.0)
        else:
            (part, weights), share = most_missed(parts, self._logits), 1.0
        logits = np.log(weights / (weights.sum() + 1e-9) + 1e-6)
        spans = highlight(part.passage, logits, share, (OTHER,))
        return chance, tuple(spans), part.turn

    def _chance(self, text: Text) -> float:
        """Score one text alone, so that not even rounding depends on its neighbours."""
        return float(expit(float(self._logits([text])[0])))

    def _logits(self, texts: Sequence[Text]) -> Floats:
        with torch.no_grad():
            logits: Floats = self._network(*collate(list(map(self._network.encode, texts)))).numpy()
        return logits


@torch.no_grad()
def _most_attended(parts: Sequence[Part], network: SsaeNn) -> tuple[Part, Floats]:
    """Find the passage with the most attended word, and its words' attention over all hops."""
    text = joined(parts)
    attention = network.attend(*collate([network.encode(text)]))[1][0].mean(0)
    starts = np.cumsum([len(one.words) for one in parts[:-1]], dtype=int)
    by_part = np.split(attention[[word != TURN for word in text]].numpy(), starts)
    return max(zip(parts, by_part, strict=True), key=lambda pair: pair[1].max())
