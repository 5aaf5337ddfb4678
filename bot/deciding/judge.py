"""Turn stored comments into stored decisions, by the one path of live, dry-run and replay."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from math import inf

from bot.comment import Comment
from bot.config import Config
from bot.deciding import policy
from bot.deciding.budgeting import Budgeting
from bot.deciding.chains import Lookup, bodies, build_chains
from bot.deciding.titles import Titles
from bot.deciding.word_list import with_listed_words
from bot.decision import Decision, Judgement
from bot.report import Report
from bot.store import Store
from models.serving.scores import Scores, Scoring

BATCH = 256


class Judge:
    def __init__(
        self,
        store: Store,
        scorer: Scoring,
        config: Config,
        live: Collection[str] = (),
        with_titles: Callable[[list[Judgement]], list[Judgement]] | None = None,
        announce: Callable[[Report], None] = lambda report: None,
        flairs: Callable[[set[str]], Mapping[str, str | None]] | None = None,
        trigger_from: float = inf,
    ) -> None:
        """By default, the titles and flairs of submissions are those already in the store.

        `announce` is called with each held report that goes out. Finding the words that heat an
        exchange is slow, so it is done only for early warnings and for risks from `trigger_from`.
        """
        self._store = store
        self._scorer = scorer
        self._rules = cache(config.rules)
        self._live = live
        self._with_titles = with_titles or Titles(store, config.model_folders).attach
        self._budgeting = Budgeting(store, self._rules, live, announce)
        self._opened = False
        self._look_up_flairs = flairs or store.titles.flairs
        every = [self._rules(name) for name in (None, *config.overrides)]
        self._minds_flairs = any(rules.ignore_flairs for rules in every)
        warning = (one.warning_threshold_for(scorer.card) for one in every if one.early_warnings)
        self._trigger_from = min([trigger_from, *warning])

    def release(self, now: float) -> None:
        """Count the budgets afresh, and let go the held reports that there is now room for."""
        self._budgeting.reopen(now)
        self._opened = True

    def next_batch(
        self, lookup: Lookup, clock: Callable[[Comment], float | None]
    ) -> list[Judgement]:
        """Decide on the oldest comments that await it, all or none, and list the judgements."""
        if not self._opened:  # An interrupted replay goes on from where it was.
            self.release(self._store.scores.last_decided())
        comments = self._store.comments.due(BATCH)
        flairs = self._flairs(comments) if self._minds_flairs else {}
        skips = {
            one.id: policy.skip(one, self._rules(one.subreddit), flairs.get(one.submission or ""))
            for one in comments
        }
        chains = build_chains([one for one in comments if not skips[one.id]], lookup)
        scored = {
            chain[-1].id: (chain, scores)
            for chain, scores in zip(chains, self._score(chains), strict=True)
            if scores
        }
        first_starts = self._store.subreddits.first_starts()
        judgements = []
        with self._store.transaction():
            for comment in comments:
                now = clock(comment)
                if comment.id in scored:
                    first_start = first_starts.get(comment.subreddit or "", 0.0)
                    judgement = self._decide(*scored[comment.id], first_start, now)
                else:
                    skip = skips[comment.id] or Decision("skip", "unscorable")
                    judgement = Judgement((comment,), None, skip)
                if comment.notice and now is not None:
                    self._budgeting.read_notice(comment, now)
                self._store.scores.record(judgement, now, self._scorer.card.id)
                judgements.append(judgement)
            if comments and now is not None:
                self._budgeting.advance(now)
        return self._with_titles(judgements)

    def _flairs(self, comments: Sequence[Comment]) -> Mapping[str, str | None]:
        minded = (one for one in comments if self._rules(one.subreddit).ignore_flairs)
        return self._look_up_flairs({one.submission for one in minded if one.submission})

    def _score(self, chains: Sequence[tuple[Comment, ...]]) -> Sequence[Scores | None]:
        """Score the chains. One that cannot be scored holds up neither others nor its replies."""
        try:
            return self._scorer.score([bodies(chain) for chain in chains], self._trigger_from)
        except Exception:
            if len(chains) > 1:
                return [self._score([chain])[0] for chain in chains]
            if len(chains[0]) == 3:
                return self._score([chains[0][-1:]])
            import structlog  # which is slow to import

            structlog.get_logger().exception("unscorable", comment=chains[0][-1].id)
            return [None]

    def _decide(
        self, chain: tuple[Comment, ...], scores: Scores, first_start: float, now: float | None
    ) -> Judgement:
        comment = chain[-1]
        live = comment.subreddit in self._live
        exchange = policy.exchange_of(chain)
        history = partial(self._budgeting.history, comment, exchange, now)
        rules = self._rules(comment.subreddit)
        if rules.always_report:
            scores = with_listed_words(scores, comment.body or "", rules.always_report)
        decision = policy.decide(chain, scores, rules, self._scorer.card, history, first_start)
        if decision.reason:
            action = decision.held or decision.action
            quoted, span = comment, scores.trigger
            if action == "warn" and span:
                quoted = chain[scores.trigger_turn]
            else:
                span = scores.spans[0]
            report = Report(
                id=comment.id,
                subreddit=comment.subreddit,
                submission=comment.submission,
                exchange=exchange,
                action=action,
                reason=decision.reason,
                quote=span.text,
                quoted=quoted.id,
                live=live,
                status="held" if decision.held else "waiting" if live else "dry_run",
                note=decision.why if decision.held else None,
                at=now,
                queued=now,
            )
            self._budgeting.enter(report, scores)
        return Judgement(chain, scores, decision)
