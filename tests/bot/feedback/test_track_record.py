"""How reports fared, from the mod log and removal notices, and what may be learnt from that."""

import json

import pytest
from msgspec.structs import replace

from bot.feedback.scorecard import scorecard
from bot.feedback.track_record import load_cases, load_lessons
from models.text.notices import cited_rules, reason_rules
from tests.process import rows
from tests.standin import Fault
from tests.texts import ATTACK, CALM, HEATED


def outcomes(bot):
    return {name: case.outcome for name, case in load_cases(bot.store, bot.config).items()}


def score(bot):
    return scorecard(load_cases(bot.store, bot.config).values())


def lessons(bot):
    return sorted(load_lessons(bot.store, bot.config))


def take_down(reddit, name, rule):
    reddit.remove(name)
    reddit.notify(name, rule)


@pytest.mark.parametrize(
    ("notice", "rules"),
    [
        ("u/ann – your comment has been removed for breaking Rule 2:\n\n> Be kind.", [2]),
        ("Sorry ann, your comment has been removed:\n\n&gt; Comment Rule 3\\. No.", [3]),
        ("See rule 4 too.\n\nYour comment was removed under **Rule #5**. Mind rule 2.", [5]),
        ("Your comment has been removed:\n\n> Comment Rule 1\\.\n\n> Comment Rule 2\\.", [1, 2]),
        ("We removed your comment under rules 1, 3 and 12.", [1, 3, 12]),
        ("Rule 2: this comment has been removed.", [2]),
        ("Your comment has been removed. [Why](https://example.org/#wiki_rule_2)", []),
        ("> your comment has been removed for breaking Rule 2\n\nIt is restored.", None),
        ("Thanks for telling us. Their comment has been removed under Rule 2.", None),
        ("Everyone, please mind Rule 2.", None),
        (
            "Your comment has been removed for breaking Rule 5:\n\n> Try.\n\n"
            "Your comment has been removed for breaking Rule 2:\n\n> Be kind. See rule 4.",
            [2, 5],
        ),
        ("Your comment was removed for Rule 1 and Rule 3. It also breaks rule 2.", [1, 2, 3]),
        ("This comment is removed:\n\n* **Rule 1**: Answer.\n* Rule 2: Be kind.", [1, 2]),
        ("Removed: Rule 2 (be civil)", [2]),
        ("**Removed** - R3", [3]),
        ("Your comment was automatically removed under Rule 5.", [5]),
        ("Your comment breaks Rule 2, so it has been removed.", [2]),
        ("Your comment was removed in error. It did not break Rule 2.", None),
        ("Removed comments often break Rule 2.", None),
    ],
)
def test_a_notice_gives_the_rules_that_it_removes_under(notice, rules):
    """Rules are read in old wording and new, but not where they are merely mentioned or quoted."""
    assert cited_rules(notice) == rules


@pytest.mark.parametrize(
    ("title", "rules"),
    [
        ("Rule 5", [5]),
        ("Comment Rule 2 - Rude/Hostile", [2]),
        ("R3: bad faith", [3]),
        ("2. Be civil", [2]),
        ("#4", [4]),
        ("be CIVIL!", [1]),
        ("No spam", [7]),
        ("Rudeness", [1]),
        ("3 strikes", []),
        ("Something else", []),
    ],
)
def test_a_removal_reason_gives_its_rule_by_number_or_by_name(title, rules):
    """A rule's own number beats its place in the list."""
    assert reason_rules(title, [["Be civil", "Rudeness"], ["Rule 7: No spam", ""]]) == rules


@pytest.mark.parametrize("dry_run", [True, False])
def test_each_report_is_upheld_dismissed_or_unknown(bot, reddit, dry_run):
    """Only a person's last word counts, and unknowns stay in the denominator."""
    acts = [
        (lambda name: take_down(reddit, name, 2), "upheld"),
        (reddit.remove, "upheld"),
        (lambda name: (reddit.approve(name), reddit.remove(name)), "upheld"),
        (lambda name: (reddit.remove(name), reddit.notify(name, 3, "AutoModerator")), "upheld"),
        (reddit.approve, "dismissed"),
        (lambda name: (take_down(reddit, name, 2), reddit.approve(name)), "dismissed"),
        (lambda name: None, "unknown"),
        (lambda name: take_down(reddit, name, 5), "unknown"),
        (lambda name: reddit.remove(name, "AutoModerator"), "unknown"),
        (lambda name: reddit.remove(name, "Anti-Evil Operations"), "unknown"),
        (lambda name: reddit.notify(name, 2, "AutoModerator"), "unknown"),
        (lambda name: reddit.post("Your comment has been removed: Rule 2", parent=name), "unknown"),
    ]
    bot.start(dry_run=dry_run, reports_per_submission=99)
    names = [reddit.post(ATTACK) for _ in acts]
    bot.poll(0)
    bot.now += 600
    for name, (act, _) in zip(names, acts, strict=True):
        act(name)
    bot.hear()
    assert [outcomes(bot)[name] for name in names] == [outcome for _, outcome in acts]
    found = score(bot)
    assert (found.upheld, found.dismissed, found.unknown, found.upheld_share) == (4, 2, 6, 4 / 12)
    assert (found.minutes_ahead, found.timed) == (10, 4)


def test_reasons_spam_ignoring_and_apps_are_read_as_moderators_mean_them(bot, reddit):
    """`learn` gets only people's verdicts on attacks, and `status` counts what it cannot place."""

    def for_reason(title):
        return lambda name: (reddit.remove(name), reddit.give_reason(name, title))

    acts = [
        (for_reason("Rule 2"), "upheld"),
        (for_reason("Be civil"), "upheld"),
        (for_reason("Rule 5"), "unknown"),
        (for_reason("No low effort"), "unknown"),
        (for_reason("Wrong language"), "unknown"),
        (lambda name: reddit.remove(name, action="spamcomment"), "upheld"),
        (reddit.ignore_reports, "dismissed"),
        (lambda name: (take_down(reddit, name, 2), reddit.ignore_reports(name)), "upheld"),
        *(
            (lambda name, app=app: reddit.remove(name, app), "unknown")
            for app in ("comment-nuke", "bot-bouncer", "ImageAutomoderator", "Our-App")
        ),
    ]
    bot.start(dry_run=True, reports_per_submission=99, bots=["our-app"])
    names = [reddit.post(f"{ATTACK} ({n})") for n in range(len(acts))]
    missed = reddit.post(CALM)
    bot.poll()
    for name, (act, _) in zip(names, acts, strict=True):
        act(name)
    for_reason("Rule 3")(missed)
    bot.hear()
    assert [outcomes(bot)[name] for name in names] == [outcome for _, outcome in acts]
    assert outcomes(bot)[missed] == "missed"
    assert len(lessons(bot)) == 6
    assert bot.status()["changemyview"]["unplaced_removals"] == 2
    assert "2 could not be placed under a rule" in bot.command("status").stdout


def test_a_comments_own_removal_reason_is_read_without_the_mod_log(bot, reddit):
    """Reddit shows it to any moderator's account."""
    reddit.scope = "identity read report"
    bot.start()
    rude, lazy = reddit.post(ATTACK), reddit.post(ATTACK)
    bot.poll()
    for name, title in ((rude, "Rule 2"), (lazy, "Rule 5")):
        reddit.remove(name)
        reddit.give_reason(name, title)
    bot.look()
    assert outcomes(bot) == {rude: "upheld", lazy: "unknown"}


def test_naming_a_bot_takes_back_its_past_verdicts(bot, reddit):
    """The mod log is read again, since no names are kept."""
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    reddit.remove(name, "our-app")
    bot.now += 3600
    reddit.approve(reddit.post(CALM))
    bot.hear()
    assert outcomes(bot)[name] == "upheld"
    bot.start(bots=["our-app"]).hear()
    assert outcomes(bot)[name] == "unknown"


def test_removals_that_the_bot_missed_are_counted(bot, reddit):
    """A miss is a readable comment, held back or not, that was removed under a rule that counts."""
    earlier = reddit.post(CALM)
    bot.now += 1
    bot.start(reports_per_day=1)
    caught, held, missed, other, bare = map(reddit.post, [ATTACK, ATTACK, CALM, CALM, CALM])
    reddit.remove(filtered := reddit.post(ATTACK), "AutoModerator")
    bot.poll()
    for name in (earlier, caught, held, missed, filtered):
        take_down(reddit, name, 3)
    take_down(reddit, other, 1)
    reddit.remove(bare)
    bot.hear()
    found = score(bot)
    assert (found.caught, found.missed, found.unread, found.caught_share) == (1, 2, 1, 1 / 3)

    bot.start(overrides={"changemyview": {"attack_rules": [1]}})
    assert (score(bot).caught, score(bot).missed, score(bot).upheld) == (0, 1, 0)


def test_an_approval_from_before_the_report_does_not_dismiss_it(bot, reddit):
    """The attack was edited in afterwards."""
    bot.start()
    name = reddit.post(CALM)
    bot.poll()
    reddit.approve(name)
    bot.hear(600)
    reddit.edit(name, ATTACK)
    bot.poll()
    assert outcomes(bot) == {name: "unknown"}


def test_a_warning_is_judged_by_whether_an_attack_followed(bot, reddit):
    """A warning is counted apart from the reports, and says so if it landed on an attack."""
    bot.start(early_warnings=True, warning_threshold=0.05, attack_threshold=1)
    warned = []
    for link in ("t3_one", "t3_two"):
        parent = None
        for body, author in zip(HEATED, ("ann", "bob", "ann"), strict=True):
            parent = reddit.post(body, parent=parent, author=author, link_id=link)
        warned.append(parent)
    bot.poll()
    attack = reddit.post(ATTACK, parent=reddit.post(CALM, parent=warned[0]))
    bot.poll()
    take_down(reddit, attack, 2)
    take_down(reddit, warned[1], 2)
    bot.hear()
    assert [outcomes(bot)[name] for name in warned] == ["attack_followed", "landed_on_attack"]
    assert (score(bot).warnings, score(bot).warnings_followed, score(bot).reports) == (2, 1, 0)
    assert score(bot).warnings_on_attacks == 1
    assert [lesson.text for lesson in lessons(bot)] == [HEATED[2], ATTACK]
    bot.start(attack_rules=[])
    assert outcomes(bot)[warned[1]] == "unknown"


@pytest.mark.parametrize("lacking", ["login", "scope"])
def test_without_the_mod_log_notices_still_give_a_score(bot, reddit, lacking):
    """It outlasts the notices' text, and the log is never asked for."""
    reddit.scope = "identity read report" if lacking == "scope" else "*"
    bot.start(login=lacking != "login", dry_run=True)
    names = [reddit.post(ATTACK), reddit.post(CALM), reddit.post(ATTACK)]
    bot.poll()
    for name in names[:2]:
        take_down(reddit, name, 2)
    bot.hear()
    bot.days_pass(7)
    assert not bot.on_disk("has been removed")
    [status] = json.loads(bot.command("status", "--json").stdout)["subreddits"]
    expected = {"reports": 2, "upheld": 1, "caught": 1, "missed": 1}
    assert expected.items() <= status["verdicts"].items()
    assert not status["mod_log"]
    assert "50% (1 of 2 that moderators removed; 1 missed)" in bot.command("status").stdout
    assert not any(path.endswith("/log") for _, path, _ in reddit.requests)


def test_the_mod_log_is_caught_up_with_and_then_costs_one_request(bot, reddit):
    """A failure between two pages loses nothing."""
    bot.start(dry_run=True)
    name, busy = reddit.post(ATTACK), reddit.post(CALM)
    bot.hear()
    reddit.remove(name)
    for _ in range(250):
        bot.now += 10
        reddit.approve(busy)
    reddit.fault = lambda *_: Fault(503) if reddit.requests[-1][2].get("after") else None
    with pytest.raises(Exception, match="503"):
        bot.hear()
    reddit.fault = lambda *_: None
    bot.hear()
    assert outcomes(bot)[name] == "upheld"
    reddit.requests.clear()
    bot.jobs.read_log("changemyview")
    assert len(reddit.requests) == 1


def test_only_peoples_verdicts_are_lessons(bot, reddit):
    """Neither a bare report nor a text edited since is a lesson. A mark beats the mod log."""
    bot.start(dry_run=True)
    texts = [f"{ATTACK} ({n})" for n in range(5)] + [CALM, f"{CALM} (1)"]
    upheld, dismissed, _unknown, overruled, edited, missed, _left = map(reddit.post, texts)
    bot.poll()
    for name in (upheld, overruled, edited, missed):
        take_down(reddit, name, 2)
    reddit.approve(dismissed)
    bot.store.marks.mark_comment(overruled, "fine", bot.now)
    bot.store.marks.mark_text("Typed.", True, bot.now)
    bot.hear()
    reddit.edit(edited, "The bridge was closed in May.")
    bot.poll()
    assert lessons(bot) == [
        (texts[0], True, "post"),
        (texts[1], False, "post"),
        (texts[3], False, "post"),
        (CALM, True, "post"),
        ("Typed.", True, None),
    ]


def test_judged_text_is_kept_thirty_days_unless_its_author_deletes_it(bot, reddit):
    """Judged text is kept as flagged text is, and no moderator's name outlasts the notices."""
    bot.start(dry_run=True)
    missed, marked, deleted, other = (reddit.post(f"Ferry {n} runs.") for n in range(4))
    bot.poll()
    take_down(reddit, missed, 2)
    take_down(reddit, deleted, 2)
    take_down(reddit, other, 5)
    bot.store.marks.mark_comment(marked, "fine", bot.now)
    bot.store.marks.mark_text("Ferry 4 runs.", False, bot.now)
    bot.hear()
    bot.days_pass(4)
    reddit.delete(deleted)
    bot.days_pass(1)
    assert [n for n in range(5) if bot.on_disk(f"Ferry {n}")] == [0, 1, 4]
    assert not bot.on_disk("a_moderator") and not bot.on_disk("ModTeam")
    bot.days_pass(26)
    assert not bot.on_disk("Ferry")
    assert rows(bot.folder, "SELECT * FROM moderation") == lessons(bot) == []


def test_it_says_when_new_weights_outdate_a_threshold(bot, reddit, monkeypatch, capsys):
    """The log, `status` and `doctor` say so until the threshold is chosen afresh."""
    shipped = bot.scorer.card
    monkeypatch.setattr(bot.scorer, "card", replace(shipped, id="older"))
    bot.start(attack_threshold=0.9)
    monkeypatch.setattr(bot.scorer, "card", shipped)
    for threshold, outdated in ((0.9, True), (0.91, False)):
        capsys.readouterr()
        bot.start(attack_threshold=threshold)
        said = ["".join(capsys.readouterr())] + [
            bot.command(name, attack_threshold=threshold).stdout for name in ("status", "doctor")
        ]
        assert ["was chosen for the weights" in one for one in said] == [outdated] * 3
