"""The daemon's promises about what it reads and decides, against the stand-in."""

import pytest

from bot.comment import DAY
from bot.reddit.client import Outage, Refusal
from tests.process import rows
from tests.standin import Fault
from tests.texts import ATTACK, CALM, HEATED, INSULT


def exchange(reddit, people=("ann", "bob", "ann"), **fields):
    parent = None
    for body, author in zip(HEATED, people, strict=True):
        parent = reddit.post(body, parent=parent, author=author, **fields)
    return parent


def test_an_attack_is_reported_with_its_words(bot, reddit):
    """Only the attack is reported, and the reason opens with the insult."""
    bot.start()
    reddit.post(CALM)
    attack = reddit.post(ATTACK)
    bot.poll()
    [(name, reason, _)] = reddit.reports
    assert name == attack
    assert INSULT in reason.split('"')[1]


def test_first_start_reports_nothing_older_than_itself(bot, reddit):
    """What was there before is scored but left alone, and is no gap however much there is."""
    for _ in range(1100):
        reddit.post(CALM)
    old = reddit.post(ATTACK)
    bot.now += 1
    bot.start().poll()
    assert bot.whys()[old] == "before_first_start"
    assert reddit.reports == bot.store.subreddits.gaps("changemyview") == []


def test_a_backlog_survives_a_deleted_anchor(bot, reddit):
    """Everything posted while it was down is scored, though the last comment seen is gone."""
    bot.start()
    anchor = reddit.post(CALM)
    bot.poll()
    reddit.delete(anchor)
    backlog = [reddit.post(f"Point number {n}.") for n in range(250)]
    bot.start().poll()
    assert set(backlog) <= bot.whys().keys()
    assert bot.store.subreddits.gaps("changemyview") == []


def test_an_anchor_deleted_between_two_pages_loses_nothing(bot, reddit):
    """The empty page that follows is not taken for the end of the listing."""
    bot.start()
    backlog = [reddit.post(CALM) for _ in range(250)]

    def delete_anchor(method, path):
        if reddit.requests[-1][2].get("after"):
            reddit.delete(backlog[-100])

    reddit.fault = delete_anchor
    bot.poll()
    assert set(backlog) <= bot.whys().keys()


def test_a_failure_between_two_pages_loses_nothing(bot, reddit):
    """The first page is not stored alone, where it would hide the rest."""
    bot.start()
    backlog = [reddit.post(CALM) for _ in range(250)]
    reddit.fault = lambda *_: Fault(503) if reddit.requests[-1][2].get("after") else None
    with pytest.raises(Outage):
        bot.poll()
    reddit.fault = lambda *_: None
    bot.poll()
    assert set(backlog) == bot.whys().keys()


def test_more_than_reddit_lists_is_recorded_as_a_gap(bot, reddit):
    """The last thousand are scored, and the gap runs from the last seen to the first of them."""
    bot.start()
    reddit.post(CALM)
    seen = bot.now
    bot.poll()
    for _ in range(1200):
        bot.now += 1
        reddit.post(CALM)
    bot.poll()
    bot.poll()
    [gap] = bot.store.subreddits.gaps("changemyview")
    assert (gap.since, gap.until) == (seen, seen + 5 + 201)
    assert len(bot.whys()) == 1001


def test_a_listing_that_holds_all_there_is_has_no_gap(bot, reddit):
    """Five hundred comments after an empty listing are not a full one."""
    bot.start().poll()
    for _ in range(500):
        reddit.post(CALM)
    bot.poll()
    assert bot.status()["changemyview"]["gaps"] == []


def test_a_listing_that_deletions_have_thinned_can_have_a_gap(bot, reddit):
    """Of 1,300 comments, 60% are deleted. Reddit shows 400, and the oldest 120 are missed."""
    bot.start()
    reddit.post(CALM)
    bot.poll()
    for n in range(1300):
        bot.now += 1
        name = reddit.post(CALM)
        if n % 5 < 3:
            reddit.delete(name)
    bot.poll()
    assert len(bot.whys()) == 401
    assert len(bot.status()["changemyview"]["gaps"]) == 1


def test_a_gap_that_a_sweep_reads_over_is_closed(bot, reddit):
    """Reddit's listing was only cut short for a moment."""
    bot.now -= 1
    reddit.post(CALM)
    bot.now += 1
    bot.start().poll()
    attack = reddit.post(ATTACK)
    bot.now += 1
    reddit.post(CALM)
    whole = reddit.listings["changemyview"]
    reddit.listings["changemyview"] = whole[2:]
    bot.poll()
    assert len(bot.status()["changemyview"]["gaps"]) == 1
    reddit.listings["changemyview"] = whole
    bot.jobs.poll("changemyview", sweep=True)
    bot.poll()
    assert (reddit.reported(), bot.status()["changemyview"]["gaps"]) == ([attack], [])


@pytest.mark.parametrize(("behind", "sweep"), [(3, False), (450, True)])
def test_a_late_comment_is_scored(bot, reddit, behind, sweep):
    """One listed behind others already seen is found by the next poll, or by a sweep."""
    bot.start()
    late = reddit.post(ATTACK, listed=False)
    for _ in range(behind):
        reddit.post(CALM)
    bot.poll()
    reddit.listings["changemyview"].insert(0, late)
    bot.jobs.poll("changemyview", sweep=sweep)
    bot.jobs.send()
    assert reddit.reported() == [late]


def test_a_comment_first_met_as_a_parent_is_scored_once_listed(bot, reddit):
    """Being stored as context does not count as having been seen."""
    bot.start()
    late = reddit.post(ATTACK, listed=False)
    reddit.post(CALM, parent=late)
    bot.poll()
    reddit.listings["changemyview"].insert(0, late)
    bot.poll()
    assert reddit.reported() == [late]


def test_a_repeated_attack_is_reported_once(bot, reddit):
    """An attack is not reported again after hundreds of other comments, a restart, or a month."""
    bot.start()
    attack = reddit.post(ATTACK)
    bot.poll()
    for _ in range(400):
        reddit.post(CALM)
    for wait in (5, 5, 31 * DAY):
        reddit.listings["changemyview"].append(attack)
        bot.now += wait
        bot.start().jobs.expire()
        bot.poll()
    assert reddit.reported() == [attack]


def test_parents_come_from_the_store_else_in_batches(bot, reddit):
    """Forty unknown chains cost one request a generation, and known ones cost none."""
    bot.start()
    replies = []
    for n in range(40):
        top = reddit.post(f"First {n}.", listed=False)
        replies.append(reddit.post(CALM, parent=reddit.post(CALM, parent=top, listed=False)))
    bot.poll()
    reddit.post(CALM, parent=replies[0])
    bot.poll()
    assert [path for _, path, _ in reddit.requests].count("/api/info") == 2
    assert rows(bot.folder, "SELECT count(risk), count(attack) FROM comments") == [(41, 41)]


def test_a_deleted_or_missing_parent_is_no_error(bot, reddit):
    """The attack is reported without a risk, and no one's profile is asked for."""
    bot.start()
    parent = reddit.post(CALM, parent=reddit.post(CALM))
    reddit.delete(parent)
    attacks = [reddit.post(ATTACK, parent=parent), reddit.post(ATTACK, parent="unknown")]
    bot.poll()
    assert reddit.reported() == attacks
    assert rows(bot.folder, "SELECT count(risk) FROM comments") == [(0,)]
    assert not [path for _, path, _ in reddit.requests if path.startswith("/user")]


def test_parents_that_stay_out_of_reach_do_not_stop_the_scoring(bot, reddit):
    """After a few tries the comment is judged alone."""
    bot.start(dry_run=True)
    attack = reddit.post(ATTACK, parent=reddit.post(CALM, listed=False))
    reddit.fault = lambda _, path: Fault(500) if path == "/api/info" else None
    for _ in range(2):
        with pytest.raises(Outage):
            bot.poll()
    bot.poll()
    assert bot.reports() == {attack: "dry_run"}


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"author": "AutoModerator"}, "bot"),
        ({"author": "DeltaBot"}, "bot"),
        ({"author": "RemindMeBot"}, "bot"),
        ({"author": "changemyview-ModTeam"}, "bot"),
        ({"distinguished": "moderator"}, "moderator_notice"),
        ({"removed": False, "banned_by": "AutoModerator"}, "removed"),
        ({"banned_by": True}, "removed"),
        ({"author": "Trusted"}, "ignored_user"),
        ({"approved_by": "a_moderator"}, "approved"),
        ({"author": "Our_Helper"}, "bot"),
        ({"author": "Not_A_Bot"}, "over_threshold"),
        ({"author": "TalBot"}, "over_threshold"),
        ({"author": "fake-ModTeam"}, "over_threshold"),
        ({"author": "[deleted]"}, "over_threshold"),
        ({"mod_reports": [[None, "AutoModerator"]]}, "over_threshold"),
    ],
)
def test_who_and_what_is_passed_over(bot, reddit, fields, why):
    """Bots, notices, removals and listed users are passed over, but not names that end in Bot."""
    bot.start(ignore_users=["u/trusted"], bots=["/u/our_helper"])
    name = reddit.post(ATTACK, **fields)
    bot.poll()
    assert bot.whys() == {name: why}
    assert reddit.reported() == [name] * (why == "over_threshold")


def test_imitating_a_notice_does_not_hide_an_attack(bot, reddit):
    """Only Reddit's own mark makes a notice."""
    bot.start()
    name = reddit.post(f"This comment has been removed under Rule 2.\n\n{ATTACK}")
    bot.poll()
    assert reddit.reported() == [name]


def test_an_unscorable_comment_is_recorded_and_passed(bot, reddit, monkeypatch):
    """Its neighbours and its replies are still judged."""
    split = bot.scorer.reader.encoder.split
    monkeypatch.setattr(
        bot.scorer.reader.encoder, "split", lambda body: 1 / 0 if body == "poison" else split(body)
    )
    bot.start()
    poison = reddit.post("poison", parent=reddit.post(CALM))
    attack = reddit.post(ATTACK, parent=poison)
    bot.poll()
    assert bot.whys()[poison] == "unscorable"
    assert reddit.reported() == [attack]


def test_malformed_comments_are_passed(bot, reddit):
    """Half an emoji or a field of the wrong type stops nothing."""
    bot.start()
    reddit.post(CALM, created_utc="soon")
    attack = reddit.post(ATTACK + " \ud83d")
    bot.poll()
    assert reddit.reported() == [attack]


def test_budgets_hold_back_and_reopen_after_a_day(bot, reddit):
    """Any 24 hours have at most 10 reports in a submission and 50 in all. The rest is held."""
    bot.start()
    for link in range(6):
        for _ in range(11):
            reddit.post(ATTACK, link_id=f"t3_{link}")
    for _ in range(3):
        bot.poll(0)
    outcomes = list(bot.reports().values())
    assert len(reddit.reports) == outcomes.count("sent") == 50
    assert outcomes.count("held: submission_budget") == 4
    assert outcomes.count("held: daily_budget") == 12
    for wait, total in ((DAY - 10, 50), (20, 52)):
        reddit.post(ATTACK)
        bot.poll(wait)
        assert len(reddit.reports) == total


def test_warnings_need_two_people_and_come_once(bot, reddit):
    """A crowd gets none, a pair gets one, and the day has three, apart from reports."""
    bot.start(early_warnings=True, warning_threshold=0.5, attack_threshold=1, reports_per_day=0)
    crowd = exchange(reddit, ("ann", "bob", "cat"), link_id="t3_crowd")
    first = exchange(reddit)
    again = reddit.post(HEATED[0], parent=first, author="bob")
    others = [exchange(reddit, link_id=f"t3_{n}") for n in range(3)]
    bot.poll()
    whys = bot.whys()
    assert reddit.reported() == [first, *others[:2]]
    assert [whys[crowd], whys[again], whys[others[2]]] == [
        "not_two_people", "exchange_already_reported", "warning_budget",
    ]  # fmt: skip
    quote, verdict = reddit.reports[0][1][1:].split('" - ')
    assert quote in " ".join(HEATED)
    assert verdict.startswith("exchange heating up")


def test_warnings_can_be_switched_off(bot, reddit):
    """The exchange is still scored."""
    bot.start(warning_threshold=0.5, attack_threshold=1, early_warnings=False)
    last = exchange(reddit)
    bot.poll()
    assert bot.whys()[last] == "warnings_off"


def test_each_subreddit_has_its_own_rules(bot, reddit):
    """One is live on a budget of one; the others are dry-runs, by setting or by being unnamed."""
    reddit.listings |= {"second": [], "third": []}
    reddit.moderated |= {"second": ["all"], "third": ["all"]}
    bot.start(
        follow=["changemyview", "second", "third"],
        subreddits=["changemyview", "second"],
        overrides={"changemyview": {"reports_per_day": 1}, "second": {"dry_run": True}},
    )
    for name in reddit.listings:
        reddit.post(ATTACK, subreddit=name)
        reddit.post(ATTACK, subreddit=name)
    bot.poll()
    assert list(bot.reports().values()) == ["sent", "held: daily_budget"] + ["dry_run"] * 4
    assert len(reddit.writes()) == 1


def test_going_live_needs_a_moderator(bot, reddit):
    """The refusal says which is missing: the login, the scope or the rights."""
    with pytest.raises(Refusal, match="missing credential `password`"):
        bot.start(login=False)
    reddit.scope = "identity read"
    with pytest.raises(Refusal, match="lacks the scope `report`"):
        bot.start()
    reddit.scope = "identity read report"
    reddit.moderated.clear()
    with pytest.raises(Refusal, match="u/hominem_test is not a moderator"):
        bot.start()


def test_lost_rights_stop_the_reports(bot, reddit):
    """Nothing is reported from the check that finds the rights gone until they are back."""
    bot.start()
    rights = reddit.moderated.pop("changemyview")
    attack = reddit.post(ATTACK)
    for job in (bot.jobs.check_rights, bot.jobs.poll):
        with pytest.raises(Refusal):
            job("changemyview")
    bot.jobs.send()
    assert reddit.reports == []
    reddit.moderated["changemyview"] = rights
    bot.poll()
    assert reddit.reported() == [attack]


def test_a_subreddit_that_goes_private_loses_nothing_and_holds_up_no_other(bot, reddit):
    """Its comments are not taken for deleted, and its waiting report goes when it is back."""
    reddit.listings["second"], reddit.moderated["second"] = [], ["all"]
    bot.start(subreddits=["changemyview", "second"])
    waiting = reddit.post(ATTACK, subreddit="second")
    bot.jobs.poll("second")
    reddit.private.add("second")
    for job in (bot.jobs.send, lambda: bot.jobs.poll("second")):
        with pytest.raises(Refusal):
            job()
    other = reddit.post(ATTACK)
    bot.now += DAY
    bot.jobs.poll("changemyview")
    bot.jobs.look_again()
    bot.jobs.send()
    assert reddit.reported() == [other]
    shown = bot.command("status")
    assert (shown.exit_code, "FAILING: Reddit denies access" in shown.stdout) == (1, True)
    assert [one["stalled"] for one in bot.status().values()] == [False, True]
    reddit.private.clear()
    bot.poll()
    assert reddit.reported() == [other, waiting]
    assert bot.command("status").exit_code == 0


def test_a_first_start_that_a_fast_clock_recorded_is_put_right(bot, reddit):
    """The first release may have left one in the future."""
    bot.start()
    bot.store._db.execute("UPDATE subreddits SET first_start = first_start + 7200")
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    assert reddit.reported() == [name]


def test_an_unmarked_edit_is_caught_by_the_second_look(bot, reddit):
    """An early edit is caught without moderator rights, and beyond the first page."""
    bot.start(login=False, dry_run=True)
    name = reddit.post(CALM)
    for _ in range(150):
        reddit.post(CALM)
    bot.poll()
    bot.now += 170
    bot.jobs.look_again()
    reddit.edit(name, ATTACK)
    bot.poll(15)
    assert bot.reports() == {}
    bot.jobs.look_again()
    bot.poll()
    assert bot.reports() == {name: "dry_run"}


def test_late_edits_are_caught_through_the_edited_queue(bot, reddit):
    """A second edit, one after approval and one of a comment long let go are each reported once."""
    bot.start()
    twice, approved, old, forgotten = (reddit.post(CALM) for _ in range(4))
    for _ in range(150):
        reddit.post(CALM)
    bot.poll()
    reddit.approve(approved)

    def edit(name, body, after=600):
        bot.now += after
        bot.jobs.expire()
        reddit.edit(name, body)
        bot.jobs.read_edits("changemyview")
        bot.poll()

    edit(twice, CALM + " Edit: a typo.")
    edit(twice, ATTACK)
    edit(twice, ATTACK + " Edit: I mean it.")
    edit(approved, ATTACK)
    edit(old, ATTACK, after=5 * DAY)
    edit(forgotten, ATTACK, after=40 * DAY)
    assert reddit.reported() == [twice, approved, old, forgotten]
