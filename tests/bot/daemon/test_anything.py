"""Whatever happens, in whatever order, no grave attack is lost and none is reported twice."""

import random
from collections import defaultdict
from contextlib import suppress
from functools import partial

import pytest

from bot.comment import DAY
from bot.deciding.budgets import CEILING
from bot.reddit.client import Outage, Refusal
from tests.standin import BLOCKED, Fault
from tests.texts import ATTACK, CALM, GRAVE, REWORDED

PER_DAY, PER_SUBMISSION = 3, 1
SUBREDDITS = {"one": "changemyview", "two": "changemyview", "three": "second"}  # by submission
SETTINGS = {
    "subreddits": ["changemyview", "second"],
    "reports_per_day": PER_DAY,
    "reports_per_submission": PER_SUBMISSION,
}
BODIES = [GRAVE, f"{GRAVE}!", ATTACK, REWORDED, CALM]
FAULTS = [Fault(503), Fault(429), BLOCKED, Fault(None, landed=True), Fault(500, landed=True)]
WAITS = [1, 1, 20, 20, 200, 3000, DAY / 2]


class World:
    """Two subreddits in which anything may happen, and what is true of them whatever does."""

    def __init__(self, bot, seed):
        self.rng, self.reddit = random.Random(seed), bot.reddit
        self.reddit.listings["second"], self.reddit.moderated["second"] = [], ["all"]
        self.bot = bot.start(**SETTINGS)
        self.settled = defaultdict(list)  # when moderators dealt with each comment
        self.judged = {}  # the words that they last saw
        self.post()

    def step(self):
        """Let one thing happen, and more often than not let the daemon poll after it."""
        self.bot.now += self.rng.choice(WAITS)
        often = [self.post, self.edit, self.settle, self.fail] * 2
        self.rng.choice([*often, self.go_private_or_come_back, self.restart, self.catch_up])()
        self.bot.now += 1
        if self.rng.random() < 0.7:
            self.poll()

    def post(self):
        where = self.rng.choice(list(SUBREDDITS))
        for body in self.rng.choices(BODIES, k=self.rng.choice([1, 2, 9])):
            self.reddit.post(body, link_id=f"t3_{where}", subreddit=SUBREDDITS[where])

    def edit(self):
        for name in self.some_standing():
            if (body := self.rng.choice(BODIES)) != self.reddit.comments[name]["body"]:
                self.reddit.edit(name, body)

    def settle(self):
        """Approvals are only of words that the bot has read, since Reddit does not date an early
        edit: nothing tells one that followed an approval of unread words from one before it."""
        for name, read in self.bot.store.comments.get(self.some_standing()).items():
            unchanged = read.body == self.reddit.comments[name]["body"]
            act = self.rng.choice(["remove", "delete", *["approve"] * 3 * unchanged])
            getattr(self.reddit, act)(name)
            self.settled[name].append(self.bot.now)
            self.judged[name] = read.body

    def fail(self):
        fault, only = self.rng.choice(FAULTS), self.rng.choice(["report", "report", "info", ""])
        self.reddit.fault = lambda _, path: fault if path.endswith(only) else None

    def go_private_or_come_back(self):
        self.reddit.private ^= {"second"}
        self.run(self.bot.jobs.look_again)

    def restart(self):
        self.run(partial(self.bot.start, **SETTINGS))

    def catch_up(self):
        """End every fault, give the daemon time for all its jobs, and check its work."""
        self.reddit.fault, self.reddit.private = lambda *_: None, set()
        jobs = self.bot.jobs
        self.bot.poll(200)
        for name in jobs.subreddits:
            jobs.read_edits(name)
            jobs.read_log(name)
        jobs.look_again()
        self.bot.poll(200)
        self.check_that_no_grave_attack_is_lost()

    def poll(self):
        jobs = self.bot.jobs
        self.run(*(partial(jobs.poll, name) for name in jobs.subreddits), jobs.send)

    def run(self, *jobs):
        for job in jobs:
            with suppress(Outage, Refusal):
                job()

    def standing(self):
        things = self.reddit.comments.values()
        return [one["id"] for one in things if one["body"] != "[deleted]" and not one["banned_by"]]

    def some_standing(self):
        newest = self.standing()[-12:]
        return self.rng.sample(newest, min(len(newest), 3))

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
            and not any(at <= when <= now for when in self.settled[other])
            for other, at in today
        )

    def check_that_no_grave_attack_is_lost(self):
        """Each that stands is in the queue, is shown as edited, or has met the ceiling."""
        store = self.bot.store
        shown, reports = store.scores.edited_after_report(), store.reports.all()
        for name in self.standing():
            thing = self.reddit.comments[name]
            if GRAVE not in thing["body"] or self.judged.get(name) == thing["body"]:
                continue
            if name in self.reddit.reported():
                assert thing["mod_reports"] or name in shown
                continue
            assert reports[name].status == "held"
            if self.bot.now - reports[name].at < DAY:
                today, still_open = self.places_taken(name, self.bot.now)
                assert today == CEILING * PER_DAY or still_open == CEILING * PER_SUBMISSION


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 34])
def test_no_grave_attack_is_lost_or_reported_twice_and_the_ceiling_holds(bot, reddit, seed):
    """Posts, edits, moderators' actions, faults and restarts come in a seeded random order."""
    world = World(bot, seed)
    for _ in range(70):
        world.step()
    world.catch_up()
    assert 0 < len(set(reddit.reported())) == len(reddit.reports)
    for name, _, at in reddit.reports:
        today, still_open = world.places_taken(name, at)
        assert today <= CEILING * PER_DAY and still_open <= CEILING * PER_SUBMISSION
