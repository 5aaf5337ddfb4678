"""Do the daemon's jobs. Each is safe to repeat, and to be killed in."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from math import floor
from typing import TypeVar

import structlog

from bot.comment import Comment
from bot.config import Config
from bot.daemon.delivery import Delivery
from bot.daemon.logs import log_judgement, log_release
from bot.daemon.rights import Rights, rights_in
from bot.daemon.sync import Sync
from bot.deciding.judge import Judge
from bot.deciding.titles import Titles, flagged_submissions
from bot.decision import Judgement
from bot.feedback import thresholds
from bot.feedback.track_record import load_cases
from bot.reddit.client import PAGE, Outage, Reddit, Refusal
from bot.store import Store
from bot.store.scores import LIKELY_TO_TURN
from models.serving.scores import Scoring

T = TypeVar("T")

_CONTEXT_TRIES = 3
_WAIT_FOR_CLOCK = 3000  # seconds
log = structlog.get_logger()


class Jobs:
    def __init__(
        self,
        config: Config,
        subreddits: Sequence[str],
        dry_run: bool,
        store: Store,
        reddit: Reddit,
        scorer: Scoring,
    ) -> None:
        self.subreddits = subreddits
        self._live = {name for name in subreddits if not (dry_run or config.rules(name).dry_run)}
        self._config = config
        self._rules = cache(config.rules)
        self._weights = scorer.card.id
        self._store = store
        self._reddit = reddit
        self._clock = reddit.clock
        self._sync = Sync(store, reddit, config)
        self._judge = Judge(
            store,
            scorer,
            config,
            self._live,
            self._with_titles,
            log_release,
            self._flairs,
            LIKELY_TO_TURN,
        )
        self._titles = Titles(store, config.model_folders)
        self._delivery = Delivery(store, reddit, self._sync, config.poll_seconds)
        self._rights: dict[str, Rights] = {}  # in the subreddits that are working
        self._failures: Counter[object] = Counter()  # in a row, of each way to fetch context
        store.subreddits.follow(subreddits, self._live, self._weights)

    def check_rights(self, subreddit: str) -> None:
        """Find out what the bot may do in a subreddit. It does nothing there until this passes."""
        with self._failing_if_refused(subreddit):
            rights = rights_in(self._reddit, subreddit, live=subreddit in self._live)
            if subreddit not in self._rights:
                self._reddit.newest(subreddit)  # It is refused if it cannot be read.
                self._begin(subreddit, rights)
            self._rights[subreddit] = rights

    def poll(self, subreddit: str, *, sweep: bool = False) -> None:
        """Read a subreddit's new comments, and decide on all that await it."""
        if subreddit not in self._rights:
            self.check_rights(subreddit)
        with self._failing_if_refused(subreddit):
            self._sync.read_new(subreddit, sweep=sweep)
        self._decide()
        now = self._clock.now()
        self._store.subreddits.set_polled(subreddit, now, clock_error=time.time() - now)

    def send(self) -> None:
        """File the reports that are waiting, each about its comment as it now reads."""
        if ready := self._delivery.prepare(self._live & self._rights.keys()):
            self._decide()
            self._delivery.send(ready)

    def read_edits(self, subreddit: str) -> None:
        if (rights := self._rights.get(subreddit)) and rights.edited_queue:
            self._sync.read_edits(subreddit)

    def read_log(self, subreddit: str) -> None:
        if (rights := self._rights.get(subreddit)) and rights.mod_log:
            self._sync.read_log(subreddit)
        elif rights:
            self._store.subreddits.set_log_read(subreddit, None)

    def look_again(self) -> None:
        """Fetch the comments and titles that may have changed or gone."""
        if self._rights:
            self._sync.look_again()
            if submissions := self._store.titles.to_look_at(self._clock.now(), PAGE):
                self._sync.titles(submissions)
                self._titles.rate(submissions)

    def expire(self) -> None:
        """Let go of old data. A clock that is wrong at boot gets time to be put right first."""
        if self._clock.is_set or self._clock.uptime() > _WAIT_FOR_CLOCK:
            cases = load_cases(self._store, self._config).items()
            self._sync.expire(name for name, case in cases if case.judged)

    @contextmanager
    def _failing_if_refused(self, subreddit: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._rights.pop(subreddit, None)
            self._store.subreddits.set_problem(subreddit, str(refusal))
            raise

    def _begin(self, subreddit: str, rights: Rights) -> None:
        started = floor(self._clock.now() - self._clock.uptime())  # Reddit's are whole seconds.
        self._store.subreddits.started_by(subreddit, started)
        self._delivery.withdraw(self._live)
        log.info(
            "following",
            subreddit=subreddit,
            mode="live" if subreddit in self._live else "dry_run",
            edited_queue=rights.edited_queue,
            mod_log=rights.mod_log,
        )
        rules = self._rules(subreddit)
        self._store.thresholds.note_in_use(subreddit, thresholds.configured(rules), self._weights)
        for problem in thresholds.outdated(self._store, subreddit, rules, self._weights):
            log.warning("outdated_threshold", subreddit=subreddit, problem=problem)

    def _decide(self) -> None:
        for name in self.subreddits:
            if (rules := self._rules(name)).ignores_any:
                self._delivery.drop_ignored(name, rules, self._flairs)
        self._judge.release(self._clock.now())
        while judgements := self._judge.next_batch(self._parents, lambda _: self._clock.now()):
            self._log_all(judgements)

    def _parents(self, ids: set[str]) -> Mapping[str, Comment]:
        return self._context(self._sync.parents, ids) or self._store.comments.get(ids)

    def _flairs(self, submissions: set[str]) -> Mapping[str, str | None]:
        return self._context(self._sync.flairs, submissions)

    def _context(self, fetch: Callable[[set[str]], dict[str, T]], ids: set[str]) -> dict[str, T]:
        """Fetch parents or flairs, or do without those that stay out of reach."""
        try:
            found = fetch(ids)
        except (Outage, Refusal) as failure:
            self._failures[fetch] += 1
            if self._failures[fetch] < _CONTEXT_TRIES and isinstance(failure, Outage):
                raise
            return {}
        if ids:
            self._failures[fetch] = 0
        return found

    def _with_titles(self, judgements: list[Judgement]) -> list[Judgement]:
        """Add the titles' ratings. If that fails the reports still go, and `look_again` retries."""
        flagged = flagged_submissions(judgements)
        try:
            self._sync.titles(flagged - self._store.titles.get(flagged).keys())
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
            subreddit = judgement.comment.subreddit
            log_judgement(judgement, self._rules(subreddit), live=subreddit in self._live)
