"""Count where attacks stand, and who makes them. A thread is a path from a root to a leaf."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from math import ceil

from msgspec import Struct

from bot.commands.stats.figures import BINS, Stats, Submission
from bot.comment import Comment
from bot.config import Rules
from bot.store.spooling.trees import Node
from models.serving.folder import Card

_MOST = 10  # submissions named
_DELTA = re.compile(r"Confirmed\W+1 delta awarded")


class _Turn(Struct):
    depth: int
    author: str | None
    attack: bool | None  # None without text
    answered: bool = False


class Tally:
    """Counts into `stats`, holding only the thread that the walk is in."""

    def __init__(self, stats: Stats, rules: Callable[[str | None], Rules], card: Card) -> None:
        self._stats = stats
        self._rules = rules
        self._card = card
        self._poster: str | None = None
        self._thread: list[_Turn] = []
        self._attacks: list[int] = []  # their places in the thread, from 1
        self._spoke: Counter[str | None] = Counter()
        self._argued: Counter[str | None] = Counter()

    def submissions(self, nodes: Iterable[Node]) -> Iterator[Submission]:
        """Give each submission as soon as it is counted."""
        stats = self._stats
        for key, group in groupby(nodes, lambda node: (node.submission, node.title, node.poster)):
            name, title, self._poster = key
            submission = Submission(name, title)
            for node in group:
                self._visit(node, submission)
            self._back_to(0)
            if name is None:
                continue
            if submission.attacks:
                stats.one_or_two_attacks.add(submission.attacks <= 2)
                ranked = sorted([*stats.most_attacks, submission], key=lambda one: -one.attacks)
                stats.most_attacks = ranked[:_MOST]
            yield submission

    def _visit(self, node: Node, submission: Submission) -> None:
        comment = node.comment
        self._back_to(node.depth)
        submission.delta |= _awards_delta(comment)
        listed_bot = (comment.author or "").lower() in self._rules(comment.subreddit).bots
        if listed_bot or comment.unreadable in ("bot", "moderator_notice"):
            return  # a removal notice does not keep a discussion going
        turn = _Turn(node.depth, comment.author, self._is_attack(node))
        if turn.attack is not None:
            self._stats.attack_rate.add(turn.attack)
            submission.comments += 1
            submission.attacks += turn.attack
        if turn.attack and turn.author and self._poster:
            self._stats.by_original_poster.add(turn.author == self._poster)
        if self._stats.had.parent:
            if turn.attack:
                self._count_attack(turn, orphan=not node.depth and comment.parent is not None)
            self._push(turn)

    def _is_attack(self, node: Node) -> bool | None:
        comment = node.comment
        if comment.label and comment.has_text:
            self._stats.labelled += 1
            return comment.label == "attack"
        if node.score is None:
            return None
        self._stats.scored += 1
        return node.score >= self._rules(comment.subreddit).attack_threshold_for(self._card)

    def _count_attack(self, turn: _Turn, *, orphan: bool) -> None:
        stats = self._stats
        if orphan:  # nothing is known of what came before it
            return
        answered = [above for above in self._thread[-1:] if above.depth == turn.depth - 1]
        if all(above.attack is not None for above in answered):
            stats.answers_attack.add(any(above.attack for above in answered))
        if turn.author:
            stats.out_of_the_blue.add(not self._spoke[turn.author] and turn.author != self._poster)
            stats.after_arguing.add(self._argued[turn.author] > 0)

    def _push(self, turn: _Turn) -> None:
        if self._thread:
            self._thread[-1].answered = True
        self._thread.append(turn)
        self._count_author(turn, +1)
        if turn.attack:
            self._attacks.append(len(self._thread))

    def _back_to(self, depth: int) -> None:
        while self._thread and (turn := self._thread[-1]).depth >= depth:
            if not turn.answered:
                self._count_thread()
            if turn.attack:
                self._stats.ends_thread.add(not turn.answered)
                self._attacks.pop()
            self._count_author(self._thread.pop(), -1)

    def _count_author(self, turn: _Turn, change: int) -> None:
        self._spoke[turn.author] += change
        self._argued[turn.author] += change * (turn.attack is False)
        if not self._spoke[turn.author]:
            del self._spoke[turn.author], self._argued[turn.author]

    def _count_thread(self) -> None:
        stats, attacks, length = self._stats, self._attacks, len(self._thread)
        stats.threads_with_attack.add(bool(attacks))
        if not attacks:
            return
        stats.single_attack.add(len(attacks) == 1)
        stats.over_three_attacks.add(len(attacks) > 3)
        if len(attacks) == 1:
            stats.single_attack_last.add(attacks[0] == length)
        stats.first_attack_position[ceil(BINS * attacks[0] / length) - 1] += 1
        if self._poster and None not in self._spoke:
            people = self._spoke
            stats.poster_and_one_other.add(len(people) == 2 and self._poster in people)


def _awards_delta(comment: Comment) -> bool:
    """Find a delta by its label or, since a dump has none, by DeltaBot's confirmation."""
    confirmed = comment.author == "DeltaBot" and _DELTA.match(comment.body or "")
    return comment.label == "delta" or bool(confirmed)
