"""What the soak run puts a second subreddit through, under the default budgets."""

import random
import time
from collections.abc import Callable
from itertools import cycle

from bot.config import Rules
from tests.standin import BLOCKED, Fault, StandIn
from tests.texts import ATTACK, CALM, GRAVE

SUBREDDIT = "second"
SETTINGS = {
    f"overrides.{SUBREDDIT}.{budget}": getattr(Rules(), budget)
    for budget in ("reports_per_day", "reports_per_submission")
}
WARS = 6  # of 36 comments each, so that together they stay under the day's ceiling
_PAUSE = 0.6  # seconds, in which the daemon polls several times


class Troubles:
    """Each flame war comes with an outage, edits during it, and a step of the daemon's clock."""

    def __init__(self, reddit: StandIn, seed: int) -> None:
        reddit.listings[SUBREDDIT], reddit.moderated[SUBREDDIT] = [], ["all"]
        self.clock_error = 7200
        self._reddit = reddit
        self._rng = random.Random(seed)
        self._clock_errors = cycle((0, -3600, 7200))
        self._outages = cycle(("reports", "private", "blocked"))
        self._outage: str | None = None

    def fault(self, path: str) -> Fault | None:
        """Give the answer that the present outage has for a request, if it has one."""
        if self._outage == "reports" and path == "/api/report":
            return Fault(503)
        return BLOCKED if self._outage == "blocked" else None

    def flame_war(self, set_clock: Callable[[float], None]) -> None:
        """Use up a submission's budget with mild attacks, and follow them with grave ones."""
        reddit, rng = self._reddit, self._rng
        self.clock_error = next(self._clock_errors)
        set_clock(self.clock_error)
        place = {"subreddit": SUBREDDIT, "link_id": f"t3_war{len(reddit.comments)}"}

        def post(bodies: list[str]) -> list[str]:
            return [reddit.post(body, parent=None, listed=True, **place) for body in bodies]

        names = post([ATTACK] * 12)
        self._outage = next(self._outages)
        reddit.private = {SUBREDDIT} if self._outage == "private" else set()
        names += post(rng.sample([GRAVE] * 16 + [ATTACK, CALM] * 4, 24))
        time.sleep(_PAUSE)
        for name in rng.sample(names, 8):
            reddit.edit(name, f"Go away. {GRAVE}!")
        time.sleep(_PAUSE)
        self._outage, reddit.private = None, set()

    def grave(self) -> set[str]:
        """List the comments that now read as grave attacks."""
        comments = self._reddit.comments
        return {
            name for name in self._reddit.listings[SUBREDDIT] if GRAVE in comments[name]["body"]
        }
