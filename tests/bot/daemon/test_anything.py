"""Whatever happens, in whatever order, no grave attack is lost and none is reported twice."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from bot.comment import DAY
from bot.deciding.budgets import CEILING
from bot.reddit.client import Outage, Refusal
from tests.conftest import Bot
from tests.standin import BLOCKED, Fault, StandIn
from tests.texts import ATTACK, CALM, GRAVE, REWORDED

PER_DAY, PER_SUBMISSION = 3, 1
SUBREDDITS = {"one": "changemyview", "two": "changemyview", "three": "second"}  # by submission
SETTINGS = {
    "subreddits": ["changemyview", "second"],
    "reports_per_day": PER_DAY,
    "reports_per_submission": PER_SUBMISSION,
}
FAULTS = [Fault(503), Fault(429), Fault(None), Fault(500, landed=True), BLOCKED]
bodies = st.sampled_from([GRAVE, f"{GRAVE}!", ATTACK, REWORDED, CALM])
places = st.integers(0, 7)  # among the newest comments
waits = st.sampled_from([1, 20, 200, 3000, DAY / 2])


class Subreddits(RuleBasedStateMachine):
    def __init__(self, scorer):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.reddit = StandIn().__enter__()
        self.reddit.listings["second"], self.reddit.moderated["second"] = [], ["all"]
        self.bot = Bot(self.reddit, Path(self.folder.name), scorer).start(**SETTINGS)
        self.settled = {}  # when a moderator last dealt with each comment
        self.edited = {}  # when each was last written

    def chosen(self, place):
        """One of the newest comments, a second after whatever happened last."""
        self.bot.now += 1
        names = list(self.reddit.comments)
        return names[-1 - place % len(names)]

    def stands(self, name):
        thing = self.reddit.comments[name]
        return thing["body"] != "[deleted]" and not thing["banned_by"]

    @initialize()
    def begin(self):
        self.post([ATTACK, GRAVE], "one")

    @rule(some=st.lists(bodies, min_size=1, max_size=7), where=st.sampled_from(list(SUBREDDITS)))
    def post(self, some, where):
        for body in some:
            name = self.reddit.post(body, link_id=f"t3_{where}", subreddit=SUBREDDITS[where])
            self.edited[name] = self.bot.now

    @rule(place=places, body=bodies)
    def edit(self, place, body):
        if self.stands(name := self.chosen(place)) and body != self.reddit.comments[name]["body"]:
            self.reddit.edit(name, body)
            self.edited[name] = self.bot.now

    @rule(place=places, act=st.sampled_from(["approve", "approve", "remove", "delete"]))
    def settle(self, place, act):
        """Approvals are of words that the bot has read. Reddit does not date an early edit, so
        nothing could tell one that followed an approval of unseen words from one before it."""
        name = self.chosen(place)
        read = self.bot.store.comments.get([name]).get(name)
        seen = read and read.body == self.reddit.comments[name]["body"]
        if self.stands(name) and (seen or act != "approve"):
            getattr(self.reddit, act)(name)
            self.settled.setdefault(name, []).append(self.bot.now)

    @rule(fault=st.sampled_from([None, *FAULTS]), only=st.sampled_from(["report", "info", ""]))
    def fail(self, fault, only):
        self.reddit.fault = lambda _, path: fault if path.endswith(only) else None

    @rule()
    def go_private_or_come_back(self):
        self.reddit.private ^= {"second"}

    @rule()
    def restart(self):
        with suppress(Outage, Refusal):
            self.bot.start(**SETTINGS)

    @rule(wait=waits)
    def poll(self, wait):
        self.bot.now += wait
        jobs = self.bot.jobs
        self.run(*(partial(jobs.poll, name) for name in jobs.subreddits), jobs.send)

    @rule(wait=waits)
    def do_every_job(self, wait):
        jobs = self.bot.jobs
        for name in jobs.subreddits:
            self.run(partial(jobs.read_edits, name), partial(jobs.read_log, name))
        self.run(jobs.look_again)
        self.poll(wait)

    def run(self, *jobs):
        for job in jobs:
            with suppress(Outage, Refusal):
                job()

    def places_taken(self, name, now):
        """Count the day's reports in a comment's subreddit, and the open ones in its submission."""
        things, thing = self.reddit.comments, self.reddit.comments[name]
        today = [
            (other, at)
            for other, _, at in self.reddit.reports
            if now - DAY < at <= now and things[other]["subreddit"] == thing["subreddit"]
        ]
        return len(today), sum(
            things[other]["link_id"] == thing["link_id"]
            and not any(when <= now for when in self.settled.get(other, ()) if when >= at)
            for other, at in today
        )

    @invariant()
    def none_is_reported_twice(self):
        assert len(set(self.reddit.reported())) == len(self.reddit.reports)

    @invariant()
    def the_ceiling_holds(self):
        for name, _, at in self.reddit.reports:
            today, still_open = self.places_taken(name, at)
            assert today <= CEILING * PER_DAY and still_open <= CEILING * PER_SUBMISSION

    def no_grave_attack_is_lost(self):
        """Once all is well again, each that stands was reported, or met the ceiling."""
        self.fail(None, "")
        self.reddit.private.clear()
        for _ in range(3):
            self.do_every_job(200)
        shown = {
            one["id"] for each in self.bot.status().values() for one in each["edited_after_report"]
        }
        reports, reported = self.bot.store.reports.all(), set(self.reddit.reported())
        for name, thing in self.reddit.comments.items():
            approved = max(self.settled.get(name, [0])) > self.edited[name]
            if GRAVE not in thing["body"] or not self.stands(name) or approved:
                continue
            if name in reported:
                assert thing["mod_reports"] or name in shown
                continue
            assert reports[name].status == "held"
            if self.bot.now - reports[name].at < DAY:
                today, still_open = self.places_taken(name, self.bot.now)
                assert today == CEILING * PER_DAY or still_open == CEILING * PER_SUBMISSION

    def teardown(self):
        try:
            self.no_grave_attack_is_lost()
            self.none_is_reported_twice()
            self.the_ceiling_holds()
        finally:
            self.reddit.__exit__()
            self.folder.cleanup()


def test_no_grave_attack_is_lost_or_reported_twice_and_the_ceiling_holds(bot, scorer):
    """Posts, edits, moderators' actions, faults and restarts come in seeded random orders."""
    run_state_machine_as_test(
        partial(Subreddits, scorer),
        settings=settings(
            max_examples=20, stateful_step_count=50, suppress_health_check=list(HealthCheck)
        ),
    )
