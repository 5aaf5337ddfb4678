"""The daemon's jobs. Each is safe to repeat, and to be killed in."""

import time
from collections.abc import Callable, Mapping, Sequence

import structlog

from bot.comment import Comment
from bot.config import Config
from bot.daemon.delivery import Delivery
from bot.daemon.sync import Sync
from bot.deciding.judge import Judge
from bot.deciding.titles import Titles, flagged_submissions
from bot.decision import Judgement
from bot.feedback import thresholds
from bot.feedback.track_record import load_cases
from bot.reddit.client import PAGE, Outage, Reddit, Refusal
from bot.store import Store
from models.serving.scores import Scoring

_PARENT_TRIES = 3
log = structlog.get_logger()


def moderator_permissions(reddit: Reddit, subreddit: str, *, live: bool) -> set[str] | None:
    """Going live needs a moderator's account. A dry-run does not."""
    if not live:
        try:
            return reddit.permissions(subreddit)
        except Refusal:
            return None  # If it matters to a dry-run, reading the comments will say so.
    if reddit.read_only:
        raise Refusal(
            f"cannot go live in r/{subreddit}: missing credential `password` (with `username`)"
            " or `refresh_token`, for a moderator's account"
        )
    if {"*", "report"}.isdisjoint(reddit.scopes()):
        raise Refusal(f"cannot go live in r/{subreddit}: `refresh_token` lacks the scope `report`")
    permissions = reddit.permissions(subreddit)
    if permissions is None:
        raise Refusal(
            f"cannot go live in r/{subreddit}: u/{reddit.name()} is not a moderator there;"
            " invite the account, or set dry_run = true"
        )
    return permissions


def sees_edited_queue(permissions: set[str] | None) -> bool:
    return not {"all", "posts"}.isdisjoint(permissions or ())


def sees_mod_log(reddit: Reddit, permissions: set[str] | None) -> bool:
    return permissions is not None and not {"*", "modlog"}.isdisjoint(reddit.scopes())


class Jobs:
    def __init__(
        self,
        config: Config,
        subreddits: Sequence[str],
        dry_run: bool,
        store: Store,
        reddit: Reddit,
        scorer: Scoring,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.subreddits = subreddits
        self._live = {name for name in subreddits if not (dry_run or config.rules(name).dry_run)}
        self._config = config
        self._weights = scorer.card.id
        self._store = store
        self._reddit = reddit
        self._clock = clock
        self._started = float(int(clock()))  # Reddit's times are whole seconds
        self._sync = Sync(store, reddit)
        self._judge = Judge(store, scorer, config, self._live, self._with_titles)
        self._titles = Titles(store, config.model_folders)
        self._delivery = Delivery(store, reddit, clock, first_retry=2 * config.poll_seconds)
        self._permissions: dict[str, set[str] | None] = {}
        self._parent_failures = 0

    def check_rights(self) -> None:
        """Nothing is read or sent unless every subreddit passed this the last time."""
        try:
            permissions = {
                name: moderator_permissions(self._reddit, name, live=name in self._live)
                for name in self.subreddits
            }
        except Refusal:
            self._permissions = {}
            raise
        if not self._permissions:
            for name in self.subreddits:
                self._reddit.newest(name, enough=lambda _: True)  # refused if it cannot be read
            self._delivery.withdraw(self._live)
            for name in self.subreddits:
                self._store.subreddits.follow(
                    name, name in self._live, self._started, self.subreddits
                )
                log.info(
                    "following",
                    subreddit=name,
                    mode="live" if name in self._live else "dry_run",
                    edited_queue=sees_edited_queue(permissions[name]),
                    mod_log=sees_mod_log(self._reddit, permissions[name]),
                )
                rules = self._config.rules(name)
                self._store.subreddits.set_weights(name, self._weights)
                self._store.thresholds.note_in_use(
                    name, thresholds.configured(rules), self._weights
                )
                for problem in thresholds.outdated(self._store, name, rules, self._weights):
                    log.warning("outdated_threshold", subreddit=name, problem=problem)
        self._permissions = permissions

    def poll(self, subreddit: str, *, sweep: bool = False) -> None:
        if not self._permissions:
            self.check_rights()
        self._sync.read_new(subreddit, self._clock(), sweep=sweep)
        self._decide()
        self._store.subreddits.set_polled(subreddit, self._clock())

    def send(self) -> None:
        if self._permissions:
            self._delivery.send(self._live)

    def read_edits(self, subreddit: str) -> None:
        if sees_edited_queue(self._permissions.get(subreddit)):
            self._sync.read_edits(subreddit, self._clock())

    def read_log(self, subreddit: str) -> None:
        if sees_mod_log(self._reddit, self._permissions.get(subreddit)):
            self._sync.read_log(subreddit, self._clock())
        elif self._permissions:
            self._store.subreddits.set_log_read(subreddit, None)

    def look_again(self) -> None:
        if self._permissions:
            self._sync.look_again(self._clock())
            if submissions := self._store.titles.to_look_at(self._clock(), PAGE):
                self._sync.titles(submissions, self._clock())
                self._titles.rate(submissions)

    def expire(self) -> None:
        cases = load_cases(self._store, self._config).items()
        judged = [name for name, case in cases if case.is_attack is not None]
        self._sync.expire(self._clock(), judged)

    def _decide(self) -> None:
        while judgements := self._judge.next_batch(self._parents, lambda _: self._clock()):
            self._log_all(judgements)

    def _parents(self, ids: set[str]) -> Mapping[str, Comment]:
        """An attack needs no context, so parents that stay out of reach are done without."""
        try:
            parents = self._sync.parents(ids, self._clock())
        except Outage:
            self._parent_failures += 1
            if self._parent_failures < _PARENT_TRIES:
                raise
            return self._store.comments.get(ids)
        if ids:
            self._parent_failures = 0
        return parents

    def _with_titles(self, judgements: list[Judgement]) -> list[Judgement]:
        """A report goes out even if its rating fails. `look_again` makes up for that later."""
        flagged = flagged_submissions(judgements)
        try:
            self._sync.titles(flagged - self._store.titles.get(flagged).keys(), self._clock())
            return self._titles.attach(judgements)
        except Exception as error:
            log.warning("title_not_rated", problem=str(error))
            if isinstance(error, Outage) and error.pause is not None:
                self._log_all(judgements)
                raise  # so that the daemon pauses, as Reddit asks
            return judgements

    def _log_all(self, judgements: list[Judgement]) -> None:
        log.info("scored", comments=len(judgements))
        for judgement in judgements:
            self._log(judgement)

    def _log(self, judgement: Judgement) -> None:
        comment, decision = judgement.comment, judgement.decision
        if not (judgement.scores and decision.reason):
            return
        would = "" if comment.subreddit in self._live else "would_"
        log.info(
            "held_back" if decision.held else would + decision.action,
            comment=comment.id,
            subreddit=comment.subreddit,
            attack=judgement.scores.attack,
            risk=judgement.scores.risk,
            why=decision.why,
            reason=decision.reason,
            url=comment.url,
            **(judgement.title.ratings if judgement.title else {}),
        )
