"""The file that `replay` writes and the page that `review` serves, in a real browser."""

import csv
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from playwright.sync_api import expect

from benchmarks.inputs import write_archive
from bot.config import Config
from bot.feedback.track_record import load_lessons
from bot.output.pages.files import write_csv, write_html
from bot.output.pages.text import heat_map, visible
from bot.replay.replaying import replayed
from bot.review.server import create_app
from models.data.split import fingerprints
from models.serving.scores import Span, Word
from tests.browser import CHROMIUM, PHONE, chromium, served
from tests.texts import ATTACK, CALM, HEATED, INSULT

HOSTILE = [
    '<script>document.title = "run"</script><img src=x onerror="document.title = 1">',
    "\"'></div></textarea></style><h1 id=made>{{ 7 * 7 }} &lt;b&gt; <!--",
    '=HYPERLINK("#A1", "x")',
    "\t @SUM(1+1)",
    "\x1b[2J\x1b]0;title\x07\r\x00",
    "\u202egnp.exe \u2067\u200f שלום",
    "w" * 3000,
]
BODIES = [f"{text}\n\n{ATTACK}" for text in HOSTILE]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """On a phone. No script may fail, and the page's own policy must have nothing to block."""
    page = browser.new_page(viewport={"width": PHONE[0], "height": PHONE[1]})
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def files(tmp_path_factory, scorer):
    """Hostile text wherever an archive can put it, a warning, and more flags than a screenful."""
    folder = tmp_path_factory.mktemp("files")
    things = [{"id": "post", "title": HOSTILE[0] + HOSTILE[5]}]
    for n, text in enumerate(HOSTILE):
        common = {"author": text[:60], "link_id": "t3_post", "created_utc": 1.7e9 + 1e6 + n}
        things.append(common | {"id": f"p{n}", "body": text + "."})
        things.append(
            common | {"id": f"{text[:12]}{n}", "body": BODIES[n], "parent_id": f"t1_p{n}"}
        )
    things += [
        {"id": f"h{n}", "body": body, "parent_id": f"t1_h{n - 1}", "author": "aba"[n]}
        for n, body in enumerate(HEATED)
    ]
    things += [
        {"id": f"m{n}", "body": ATTACK if n else CALM, "created_utc": 1.7e9 + n * 9000}
        | {"violated_rule": 2 * (n < 4), "link_id": f"t3_s{n}"}
        for n in range(61)
    ]
    config = Config(warning_threshold=0.05, attack_threshold=0.9)
    store = replayed([write_archive(folder / "archive.jsonl", things)], config)
    card = replace(scorer.card, trained_on=fingerprints(["t3_s1", "t3_s9"]))
    write_html(store, config, card, folder / "page.html")
    write_csv(store, folder / "rows.csv", config)
    return folder


@pytest.fixture
def review(bot, reddit, scorer):
    bot.now = time.time()
    bot.start(dry_run=True, early_warnings=False, attack_threshold=0.9)
    with served(create_app(bot.store, bot.config, scorer, "token"), "token") as url:
        yield url


def assert_all_stays_text(page):
    shown = page.locator(".turn.last .text").all_text_contents()
    assert {visible(body) for body in BODIES} <= set(shown)
    assert page.locator("main :is(script, img, style, h1), #made").count() == 0
    assert page.title().startswith("hominem")
    assert not {"\x1b", "\u202e", "\u2067", "\u200f"} & set(page.content())
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


@given(st.text(), st.data())
def test_a_heat_map_keeps_every_character(body, data):
    """Whatever the text and wherever the highlight falls."""
    body = body.replace("\r", "")
    a, b, c = sorted(data.draw(st.lists(st.integers(0, len(body)), min_size=3, max_size=3)))
    html = heat_map(body, [Span(a, c, body[a:c], 1, (), (Word(a, b, 0.9), Word(b, c, 0.1)))])
    tags = ("<mark>", "</mark>", '<span class="h4">', '<span class="h1">', "</span>")
    plain = str(html)
    for tag in tags:
        plain = plain.replace(tag, "", 2)
    assert "<" not in plain
    assert type(html)(plain).unescape() == type(html).escape(visible(body)).unescape()


def test_in_the_file_hostile_text_stays_text(page, files):
    """In bodies, parents, names, ids and titles, and it fits a phone."""
    page.goto((files / "page.html").as_uri())
    assert_all_stays_text(page)
    links = page.locator("a").evaluate_all("links => links.map(link => link.origin)")
    assert set(links) == {"https://www.reddit.com"}


def test_the_file_sums_up_filters_and_sorts(page, files):
    """It shows a screenful at a time, and marks attention by more than colour."""
    page.goto((files / "page.html").as_uri())
    shown = page.locator("#cards .card:visible")
    expect(page.locator("#scorecard")).to_contain_text("3 of 4 that moderators removed")
    expect(page.locator("figcaption")).to_contain_text(["Reports a day", "caught, of 4: 75%"])
    expect(page.locator(".problem")).to_contain_text("trained on the submissions of 1 of")
    expect(shown).to_have_count(50)
    page.get_by_text("Show more").click()
    expect(shown).to_have_count(68)
    page.get_by_label("Filter by kind").select_option("Early warning")
    expect(shown.locator(".text")).to_have_text(list(HEATED))
    assert shown.locator("mark").text_content() in " ".join(HEATED)
    page.get_by_label("Filter by kind").select_option("")
    page.get_by_label("Filter by outcome").select_option("Upheld")
    page.get_by_label("Order").select_option("Oldest first")
    assert shown.evaluate_all("all => all.map(card => card.dataset.id)") == ["m1", "m2", "m3"]
    expect(shown.first.locator("mark")).to_contain_text(INSULT)
    expect(shown.first.locator(".h4").first).to_have_css("text-decoration-line", "underline")
    page.get_by_label("Filter by outcome").select_option("")
    page.get_by_label("Search the text").fill("hyperlink")
    expect(shown).to_have_count(1)


def test_the_file_reads_without_script(browser, files):
    """As a mail program or a phone's preview shows it."""
    page = browser.new_page(java_script_enabled=False)
    page.goto((files / "page.html").as_uri())
    assert page.locator("#cards .card:visible").count() == 68


def test_the_spreadsheet_has_the_same_rows_and_no_formula(files):
    """Nor any escape or mark that reorders text."""
    with (files / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == (files / "page.html").read_text().count("<article") == 68
    cells = [cell for row in rows for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert all(cell == visible(cell) for cell in cells)
    assert {"'" + BODIES[2], BODIES[0]} <= {row["body"] for row in rows}


def test_in_review_hostile_text_stays_text(page, review, bot, reddit):
    """In comments, and in the box that scores as you type."""
    for text, body in zip(HOSTILE, BODIES, strict=True):
        reddit.post(body, author=text[:60], parent=reddit.post(text + "."))
    bot.poll()
    page.goto(review)
    page.get_by_text("Try a comment").click()
    page.get_by_label("A comment to score").fill(typed := " ".join(HOSTILE[:2]) + "\n\n" + ATTACK)
    expect(page.locator("#scored .text")).to_have_text(typed)
    assert_all_stays_text(page)


def test_one_key_marks_a_comment_and_another_undoes_it(page, review, bot, reddit):
    """Marks outlast the page, and keys typed into a box mark nothing."""
    older, newer = f"{ATTACK} Older.", f"{ATTACK} Newer."
    reddit.post(older)
    reddit.post(newer)
    bot.poll()
    page.goto(review)
    page.keyboard.type("wrw")  # The first only brings a comment into sight.
    expect(page.locator("#scorecard")).to_contain_text("1 of 2; 1 dismissed")
    assert load_lessons(bot.store, bot.config) == [(newer, True, "post"), (older, False, "post")]
    page.keyboard.type("u")
    expect(page.locator("#scorecard")).to_contain_text("1 of 2; 0 dismissed")
    page.reload()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Right an attack"])

    page.get_by_text("Try a comment").click()
    page.get_by_label("A comment to score").press_sequentially("wrung")
    page.get_by_text("This is no attack").click()
    expect(page.locator("#toast")).to_contain_text("Kept")
    assert load_lessons(bot.store, bot.config) == [(newer, True, "post"), ("wrung", False, None)]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert bot.store.marks.on_texts() == {}


def test_review_shows_near_misses_likely_turns_and_misses(page, review, bot, reddit):
    """To call the bot wrong about a comment that it left alone is to call that an attack."""
    near = reddit.post(ATTACK, approved_by="a_moderator")
    missed = reddit.post(CALM)
    turning = None
    for body in HEATED:
        turning = reddit.post(body, parent=turning)
    bot.poll()
    reddit.notify(missed, 2)
    bot.poll()
    page.goto(review)
    for view, name in (("Likely to turn", turning), ("Missed", missed), ("Near misses", near)):
        page.get_by_role("link", name=view).click()
        expect(page.locator("#cards .shown").first).to_have_attribute("data-id", name)
    page.get_by_role("button", name="Wrong").first.click()
    expect(page.locator(".outcome").first).to_have_text("Unknown: marked an attack")
    assert (ATTACK, True, "post") in load_lessons(bot.store, bot.config)
