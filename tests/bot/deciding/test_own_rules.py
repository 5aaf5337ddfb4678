"""A team's own rules, in the daemon, `replay` and `check` alike."""

import json

import pytest

from bot.comment import DAY
from bot.feedback.workload import would_file
from tests.standin import Fault
from tests.texts import ATTACK, CALM

RULES = {
    "always_report": ["ferry timetable"],
    "ignore_submissions": ["https://www.reddit.com/r/changemyview/comments/Roast/a_title/"],
    "ignore_flairs": ["meta"],
    "report_wording": "see {rule}",
}


def repeats(reddit):
    return [reason.rpartition(", ")[2] * ("30 days" in reason) for _, reason, _ in reddit.reports]


def test_the_rules_hold_alike_in_the_daemon_replay_and_check(bot, reddit, scorer, tmp_path):
    """Each gives the same `why` and the same reason, and the workload counts listed words."""
    bot.start(**RULES)
    reddit.submit("A view")
    reddit.submit("Feedback", "about", link_flair_text=":mod: META")
    names = [
        reddit.post(CALM),
        *(reddit.post(ATTACK, link_id=f"t3_{one}") for one in ("roast", "about")),
    ]
    whys = ["always_report", "ignored_submission", "ignored_flair"]
    reason = '"ferry timetable" - see Rule 2 (listed words)'

    def decided(*arguments):
        lines = bot.command(*arguments, "--json", **RULES).stdout.splitlines()
        return [(one["why"], one["reason"]) for one in map(json.loads, lines)]

    def checked():
        return [decided("check", f"https://reddit.com/comments/x/_/{one}")[0] for one in names]

    expected = list(zip(whys, [reason, None, None], strict=True))
    assert checked() == expected
    bot.poll()
    assert checked() == expected
    assert [report[:2] for report in reddit.reports] == [(names[0], reason)]
    assert decided("check", CALM) == expected[:1]
    things = [*reddit.comments.values(), *reddit.posts.values()]
    (archive := tmp_path / "archive.jsonl").write_text("\n".join(map(json.dumps, things)))
    assert decided("replay", archive) == expected
    filed = would_file(bot.store.scores.candidates(0.99), bot.config.rules, scorer.card, 0.99)
    assert [one.id for one in filed] == names[:1]


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ("id,post_id,body,Post Flair\nc1,p1,{},Meta", "ignored_flair"),
        ("post_id,title,flair,comment\np1,Feedback,Meta,{}", "ignored_flair"),
        ("id,post_id,body,flair\nc1,p1,{},Meta", "over_threshold"),
    ],
)
def test_a_spreadsheets_flair_counts_only_if_it_is_the_submissions(bot, tmp_path, table, why):
    """In a row that tells nothing else of the submission, a bare `flair` is the author's."""
    (archive := tmp_path / "archive.csv").write_text(table.format(f'"{ATTACK}"'))
    replayed = bot.command("replay", archive, "--json", ignore_flairs=["Meta"])
    assert json.loads(replayed.stdout)["why"] == why


def test_a_flair_that_is_added_later_counts_and_one_out_of_reach_does_not(bot, reddit):
    """No attack goes unreported because Reddit will not tell its thread's flair."""
    bot.start(ignore_flairs=["Meta"])
    reddit.submit("A view")
    first = reddit.post(ATTACK)
    bot.poll()
    reddit.posts["post"]["link_flair_text"] = "Meta"
    reddit.post(ATTACK)
    bot.poll(61)
    reddit.fault = lambda *_: Fault(403) if "t3_" in reddit.requests[-1][2].get("id", "") else None
    third = reddit.post(ATTACK)
    bot.poll(61)
    assert reddit.reported() == [first, third]


def test_what_was_held_back_in_a_thread_is_dropped_once_it_is_ignored(bot, reddit):
    """A team that ignores a flooded thread gets no more reports from it as it clears its queue."""
    bot.start(reports_per_submission=1)
    sent, held = reddit.post(ATTACK), reddit.post(ATTACK)
    bot.poll()
    bot.start(reports_per_submission=1, ignore_submissions=["t3_post"])
    reddit.remove(sent)
    bot.look()
    assert bot.reports() == {sent: "sent", held: "dropped: ignored_submission"}


def test_the_reason_counts_an_authors_reports_but_not_the_dismissed(bot, reddit):
    """A report stops counting when it is approved, marked no attack, deleted or 30 days old."""
    bot.start()

    def attack(author="Ann", after=5):
        bot.now += after
        name = reddit.post(ATTACK, author=author)
        bot.poll()
        return name

    approved, marked, deleted, _ = attack(), attack("ann"), attack(), attack("bob")
    reddit.approve(approved)
    bot.hear()
    attack()
    bot.store.marks.mark_comment(marked, "fine", bot.now, "kim")
    reddit.delete(deleted)
    bot.look()
    attack()
    attack(after=30 * DAY)
    second, third = "2nd in 30 days", "3rd in 30 days"
    assert repeats(reddit) == ["", second, third, "", third, second, ""]


def test_a_dry_runs_reports_do_not_count_once_the_bot_is_live(bot, reddit):
    """The queue never cites a report that moderators did not get."""
    for dry_run in (True, False, False):
        bot.start(dry_run=dry_run)
        reddit.post(ATTACK, author="ann")
        bot.poll()
    assert repeats(reddit) == ["", "2nd in 30 days"]
