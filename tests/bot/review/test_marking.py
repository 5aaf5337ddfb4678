"""Marking in a real browser: the database must hold exactly what the moderator meant."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from bot.decision import Decision, Judgement
from bot.feedback.track_record import load_lessons
from models.serving.scores import Scores, Span, Word
from tests.browser import DESKTOP, NARROW, PHONE
from tests.process import rows, until
from tests.texts import ATTACK, CALM, GRAVE

ON_SCREEN = """part => {
    const { top, bottom } = part.getBoundingClientRect();
    return top >= document.querySelector("#bar").offsetHeight && bottom <= innerHeight;
}"""


@pytest.fixture
def flagged(review, bot, reddit):
    """Three reports, newest first."""
    names = [reddit.post(f"{ATTACK} ({n})") for n in range(3)]
    bot.poll()
    return names[::-1]


def stored(bot):
    return dict(rows(bot.folder, "SELECT comment, mark FROM marks"))


def card(page, name):
    return page.locator(f"#cards [data-id={name}]")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True).first


def saved(page):
    expect(page.locator(".unsaved")).to_have_count(0)


def test_keys_mark_undo_and_never_overwrite(open_page, review, bot, flagged):
    """Neither a key after the last card nor one on a return visit replaces a mark."""
    page = open_page(review.link())
    page.keyboard.type("kan", delay=20)
    expect(page.locator("#scorecard")).to_contain_text("1 of 3; 1 dismissed")
    expect(page.get_by_role("link", name="Marked")).to_have_text("Marked 2")
    expect(card(page, flagged[1]).locator(".outcome")).to_have_text("Dismissed: marked no attack")
    page.keyboard.type("u")
    expect(page.locator("#scorecard")).to_contain_text("1 of 3; 0 dismissed")
    page.reload()
    expect(page.locator(".current")).to_have_attribute("data-id", flagged[1])
    page.keyboard.type("kjnnaa", delay=20)
    saved(page)
    page.reload()
    page.keyboard.type("aa")
    expect(page.locator("#message")).to_have_text("You have marked them all.")
    assert stored(bot) == dict(zip(flagged, ["attack", "fine", "fine"], strict=True))
    page.keyboard.type("ka")
    expect(page.locator("#message")).to_contain_text("from “no attack” to “an attack”")


@pytest.mark.parametrize("viewport", [DESKTOP, NARROW], ids=["desktop", "narrow"])
def test_a_key_marks_only_a_comment_that_is_on_screen(open_page, review, bot, reddit, viewport):
    """Otherwise it brings the comment into sight, however long the comment or its parents."""
    lines = "\n\n".join(["Well."] * 40)
    names = [
        reddit.post(body, parent=reddit.post(lines))
        for body in (f"{ATTACK}\n\n{lines}", f"{lines}\n\n{ATTACK}", ATTACK)
    ][::-1]
    bot.poll()
    page = open_page(review.link(), viewport)
    page.keyboard.type("a")
    expect(page.locator("#message")).to_contain_text("Nothing marked yet")
    for count, name in enumerate(names):
        assert len(stored(bot)) == count
        assert card(page, name).locator(".h4").first.evaluate(ON_SCREEN)
        page.keyboard.type("a")
        saved(page)
    assert stored(bot) == dict.fromkeys(names, "attack")


def test_a_key_means_the_same_in_every_view(open_page, review, bot, reddit):
    """Each mark is on the shaded turn, and can be found again. Keys outlast a filter."""
    missed = reddit.post(CALM)
    said = f"{CALM} Twice."
    turns = [reddit.post(CALM, author="ann")]
    turns.append(reddit.post(said, author="bob", parent=turns[0]))
    turns.append(reddit.post(CALM, author="ann", parent=turns[1]))
    bot.poll()
    reddit.notify(missed, 2)
    bot.poll()
    chain = tuple(map(bot.store.comments.get(turns).get, turns))
    trigger = Span(0, 3, "The", 1, ("other",), (Word(0, 3, 1),))
    heated = Scores(0.1, risk=0.9, trigger=trigger, trigger_turn=1)
    bot.store.scores.record(Judgement(chain, heated, Decision("none", "warnings_off")), 0, "any")
    page = open_page(review.link())
    page.get_by_role("link", name="Likely to turn").click()
    expect(page.locator(".subject:has(mark) .who")).to_have_text("u/bob")
    page.keyboard.type("j")
    page.keyboard.type("a")
    saved(page)
    page.get_by_role("link", name="Missed 1").click()
    page.get_by_label("Filter by mark").focus()
    page.get_by_label("Filter by mark").select_option("Not yet marked")
    page.wait_for_function("() => navigator.locks.request('hominem', () => true)")
    page.keyboard.type("n")
    saved(page)
    assert stored(bot) == {turns[1]: "attack", missed: "fine"}
    page.reload()
    expect(page.locator("#count")).to_have_text("There are no such cards.")
    page.get_by_role("link", name="Marked 2").click()
    expect(page.locator("#cards .subject .text")).to_have_text([said, CALM])


def test_a_double_click_marks_once(open_page, review, bot, flagged):
    """Only Clear takes a mark back, and the news of it goes away by itself."""
    page = open_page(review.link(), PHONE)
    page.clock.install()
    button(page, "An attack").dblclick()
    expect(page.locator("#message")).to_contain_text("comment “an attack”")
    assert stored(bot) == {flagged[0]: "attack"}
    page.clock.fast_forward(10_000)
    expect(page.locator("#message")).to_be_empty()
    button(page, "Clear").dblclick()
    saved(page)
    assert stored(bot) == {}


def test_marks_wait_for_a_stopped_server(open_page, review, bot, flagged):
    """They outlast the page too, and an undo takes back only the mark that was given last."""
    page = open_page(review.link())
    button(card(page, flagged[0]), "An attack").click()
    saved(page)
    review.stop()
    button(card(page, flagged[1]), "No attack").click()
    expect(page.locator("#message")).to_contain_text("1 mark is not saved yet")
    button(page, "Undo").click()
    button(card(page, flagged[2]), "No attack").click()
    context = page.context
    page.close()
    review.start()
    context.new_page().goto(review.link())
    until(lambda: flagged[2] in stored(bot))
    assert stored(bot) == {flagged[0]: "attack", flagged[2]: "fine"}


def test_marks_wait_for_a_locked_database(open_page, review, bot, flagged):
    """The page says so, and then saves them without being asked."""
    page = open_page(review.link())
    bot.store._db.execute("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(bot.folder / "hominem.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        button(page, "No attack").click()
        expect(page.locator("#message")).to_contain_text("database is locked")
        expect(page.locator(".unsaved")).to_have_count(1)
    saved(page)
    assert stored(bot) == {flagged[0]: "fine"}


def test_a_stale_page_overwrites_nothing(open_page, review, bot, reddit, flagged):
    """It replaces no mark from another device, and marks no words that it did not show."""
    page = open_page(review.link())
    bot.store.marks.mark_comment(flagged[0], "attack", bot.now)
    reddit.edit(flagged[1], CALM)
    bot.poll()
    button(card(page, flagged[0]), "No attack").click()
    expect(card(page, flagged[0]).locator(".refusal")).to_contain_text("“an attack” elsewhere")
    button(page, "Undo").click()
    button(card(page, flagged[1]), "An attack").click()
    expect(card(page, flagged[1]).locator(".refusal")).to_contain_text("edited")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["An attack"])
    assert stored(bot) == {flagged[0]: "attack"}


def test_an_edit_that_reddit_takes_no_report_on_is_shown(open_page, review, bot, reddit):
    """The card has the new words, and neither the approval nor an old mark is said of them."""
    bot.start(attack_threshold=0.9)
    name = reddit.post(ATTACK)
    bot.poll()
    bot.store.marks.mark_comment(name, "fine", bot.now)
    reddit.approve(name)
    bot.hear(600)
    reddit.edit(name, GRAVE)
    bot.poll()
    page = open_page(review.link())
    page.get_by_role("link", name="edited into an attack (1)").click()
    expect(page.locator("#cards .text")).to_have_text([GRAVE])
    expect(page.locator(".outcome")).to_contain_text("approved before the edit")
    expect(page.locator(".answers")).to_have_text("You: no attack, before an edit.")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    assert load_lessons(bot.store, bot.config) == []


def test_typed_text_has_one_verdict_and_is_listed(open_page, review, bot):
    """Case and spacing make no second text, and keys typed into the box mark nothing."""
    page = open_page(review.link())
    page.get_by_text("Try a comment").click()
    box, scored = page.get_by_label("A comment to score"), page.locator("#scored")
    box.press_sequentially("an ounce")
    expect(scored.locator(".text")).to_have_text("an ounce")
    button(scored, "An attack").click()
    box.fill("An  ounce ")
    expect(scored.locator(".text")).to_have_text("An ounce")
    expect(scored.locator("[aria-pressed=true]")).to_have_text("An attack")
    button(scored, "No attack").click()
    page.get_by_role("link", name="Typed 1").click()
    expect(page.locator("#cards .text")).to_have_text("An ounce")
    assert load_lessons(bot.store, bot.config) == [("An  ounce", False, None)]
    button(page.locator("#cards"), "Clear").click()
    saved(page)
    assert load_lessons(bot.store, bot.config) == []


def test_two_moderators_who_disagree_both_see_it(open_page, review, bot, flagged):
    """`learn` leaves the comment out until one of them undoes their own mark."""
    links = [review.link(bot.store.links.issue(name, bot.now)) for name in ("ann", "bob")]
    ann, bob = map(open_page, links)
    button(ann, "An attack").click()
    saved(ann)
    button(bob, "No attack").click()
    expect(bob.locator(".answers").first).to_have_text("Disputed. ann: an attack. You: no attack.")
    ann.reload()
    ann.get_by_role("link", name="Disputed 1").click()
    expect(ann.locator(".answers")).to_have_text(["Disputed. You: an attack. bob: no attack."])
    assert load_lessons(bot.store, bot.config) == []
    button(bob, "Undo").click()
    saved(bob)
    assert rows(bot.folder, "SELECT moderator, mark FROM marks") == [("ann", "attack")]
    assert [lesson.is_attack for lesson in load_lessons(bot.store, bot.config)] == [True]
