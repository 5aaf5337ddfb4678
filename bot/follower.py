"""The daemon's jobs. Each is safe to repeat, and to be killed in."""

import time
from collections.abc import Callable, Mapping, Sequence

import structlog

from bot import thresholds
from bot.comment import Comment
from bot.config import Config
from bot.intake import Intake
from bot.judge import Judge
from bot.outbox import Outbox
from bot.records import Verdict
from bot.reddit import PAGE, Outage, Reddit, Refusal
from bot.store import Store
from bot.titles import Titles, flagged_submissions
from models.scores import Scoring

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


class Follower:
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
        self._intake = Intake(store, reddit)
        self._judge = Judge(store, scorer, config, self._live, self._with_titles)
        self._titles = Titles(store, config.model_folders)
        self._outbox = Outbox(store, reddit, clock, first_retry=2 * config.poll_seconds)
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
            self._outbox.withdraw(self._live)
            for name in self.subreddits:
                self._store.follow(name, name in self._live, self._started, self.subreddits)
                log.info(
                    "following",
                    subreddit=name,
                    mode="live" if name in self._live else "dry_run",
                    edited_queue=sees_edited_queue(permissions[name]),
                    mod_log=sees_mod_log(self._reddit, permissions[name]),
                )
                rules = self._config.rules(name)
                self._store.use(name, thresholds.configured(rules), self._weights)
                for problem in thresholds.outdated(self._store, name, rules, self._weights):
                    log.warning("outdated_threshold", subreddit=name, problem=problem)
        self._permissions = permissions

    def poll(self, subreddit: str, *, sweep: bool = False) -> None:
        if not self._permissions:
            self.check_rights()
        self._intake.read_new(subreddit, self._clock(), sweep=sweep)
        self._decide()
        self._store.polled(subreddit, self._clock())

    def send(self) -> None:
        if self._permissions:
            self._outbox.send(self._live)

    def read_edits(self, subreddit: str) -> None:
        if sees_edited_queue(self._permissions.get(subreddit)):
            self._intake.read_edits(subreddit, self._clock())

    def read_log(self, subreddit: str) -> None:
        if sees_mod_log(self._reddit, self._permissions.get(subreddit)):
            self._intake.read_log(subreddit, self._clock())
        elif self._permissions:
            self._store.log_read(subreddit, None)

    def look_again(self) -> None:
        if self._permissions:
            self._intake.look_again(self._clock())
            if submissions := self._store.titles_to_look_at(self._clock(), PAGE):
                self._intake.titles(submissions, self._clock())
                self._titles.rate(submissions)

    def expire(self) -> None:
        cases = self._store.cases(self._config).items()
        judged = [name for name, case in cases if case.is_attack is not None]
        self._intake.expire(self._clock(), judged)

    def _decide(self) -> None:
        while verdicts := self._judge.next_batch(self._parents, lambda _: self._clock()):
            self._log_all(verdicts)

    def _parents(self, ids: set[str]) -> Mapping[str, Comment]:
        """An attack needs no context, so parents that stay out of reach are done without."""
        try:
            parents = self._intake.parents(ids, self._clock())
        except Outage:
            self._parent_failures += 1
            if self._parent_failures < _PARENT_TRIES:
                raise
            return self._store.comments(ids)
        if ids:
            self._parent_failures = 0
        return parents

    def _with_titles(self, verdicts: list[Verdict]) -> list[Verdict]:
        """A report goes out even if its rating fails. `look_again` makes up for that later."""
        flagged = flagged_submissions(verdicts)
        try:
            self._intake.titles(flagged - self._store.topics(flagged).keys(), self._clock())
            return self._titles.attach(verdicts)
        except Exception as error:
            log.warning("title_not_rated", problem=str(error))
            if isinstance(error, Outage) and error.pause is not None:
                self._log_all(verdicts)
                raise  # so that the daemon pauses, as Reddit asks
            return verdicts

    def _log_all(self, verdicts: list[Verdict]) -> None:
        log.info("scored", comments=len(verdicts))
        for verdict in verdicts:
            self._log(verdict)

    def _log(self, verdict: Verdict) -> None:
        comment, decision = verdict.comment, verdict.decision
        if not (verdict.scores and decision.reason):
            return
        would = "" if comment.subreddit in self._live else "would_"
        log.info(
            "held_back" if decision.held else would + decision.action,
            comment=comment.id,
            subreddit=comment.subreddit,
            attack=verdict.scores.attack,
            risk=verdict.scores.risk,
            why=decision.why,
            reason=decision.reason,
            url=comment.url,
            **(verdict.topic.ratings if verdict.topic else {}),
        )
