"""The file that `replay` writes and the page that `review` serves, in a real browser."""

import csv
import gzip
import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from typer.testing import CliRunner

from benchmarks.inputs import write_archive
from bot.cli import app
from bot.config import Config
from bot.output.pages.files import write_csv, write_html
from bot.output.pages.text import as_read, visible
from bot.replay.replaying import replayed
from bot.store import Store
from models.data.split import fingerprints
from tests.browser import NARROW, Served, save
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
CONFIG = Config(
    subreddits=("ferries", "strict"),
    attack_threshold=0.9,
    early_warnings=True,
    warning_threshold=0.05,
    reports_per_submission=7,
    overrides={"strict": {"attack_threshold": 1.0}},
)
BROKEN_WORDS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    for (let node; (node = walker.nextNode()); ) {
        if (node.parentElement.closest(".text, bdi, samp")) continue;
        for (const word of node.data.matchAll(/[\\w.,%]+/g)) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


def things():
    """Hostile text wherever an archive can put it, a warning, a flame war and many flags."""
    yield {"id": "post", "title": HOSTILE[0] + HOSTILE[5]}
    for n, text in enumerate(HOSTILE):
        common = {"author": text[:60], "link_id": "t3_post", "created_utc": 1.7e9 + 6e5 + n}
        yield common | {"id": f"p{n}", "body": text + "."}
        yield common | {"id": f"{text[:12]}{n}", "body": BODIES[n], "parent_id": f"t1_p{n}"}
    for n, body in enumerate(HEATED):
        yield {"id": f"h{n}", "body": body, "parent_id": f"t1_h{n - 1}"} | {
            "author": "aba"[n], "violated_rule": 2 * (n == 2), "created_utc": 1.7e9 + n
        }  # fmt: skip
    for n in range(61):
        yield {"id": f"m{n}", "body": ATTACK if n else CALM, "created_utc": 1.7e9 + n * 9000} | {
            "violated_rule": 2 * (n < 4), "link_id": f"t3_s{n}", "author": f"user{n}"
        }  # fmt: skip
    war = {"link_id": "t3_war", "author": "bully", "body": ATTACK, "violated_rule": 2}
    for n in range(9):
        yield war | {"id": f"w{n}", "parent_id": "t1_m1", "created_utc": 1.7e9 + 7e5 + n}
    yield {"id": "gone", "body": "It’s salt &amp; sea.", "author": "[deleted]"}
    yield {"id": "quoting", "parent_id": "t1_gone", "author": "ann", "created_utc": 1.7e9} | {
        "body": f"&gt; Their words.\n\n{ATTACK}"
    }
    yield {"id": "spared", "body": ATTACK, "subreddit": "strict", "created_utc": 1.7e9}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, scorer):
    """Replay the archive into a page, a spreadsheet and a database."""
    folder = tmp_path_factory.mktemp("files")
    archive = write_archive(
        folder / "a.jsonl", ({"subreddit": "ferries"} | one for one in things())
    )
    spool = replayed([archive], CONFIG, scorer=scorer)
    card = replace(scorer.card, trained_on=fingerprints(["t3_s1", "t3_s9"]))
    write_html(spool, CONFIG, card, folder / "page.html")
    write_csv(spool, folder / "rows.csv", CONFIG)
    save(spool, folder / "hominem.db")
    return folder


@pytest.fixture(scope="module", params=["replay", "review"])
def url(request, folder, scorer):
    """Give each page in turn, with the same comments."""
    if request.param == "replay":
        yield (folder / "page.html").as_uri()
    else:
        with Served(Store.open(folder / "hominem.db"), CONFIG, scorer) as served:
            yield served.link()


def cards(page):
    return page.locator("#cards .card")


def ids(page):
    return cards(page).evaluate_all("all => all.map(card => card.dataset.id)")


def test_hostile_text_stays_text_and_fits_a_narrow_phone(open_page, url):
    """That holds in bodies, parents, names, ids and titles, and no heading or number breaks."""
    page = open_page(url, NARROW)
    page.locator(".panel").evaluate_all("all => all.forEach(panel => { panel.open = true; })")
    expect(page.locator(".chart")).to_have_count(2)
    if url.startswith("http"):
        page.get_by_label("A comment to score").fill(typed := f"{HOSTILE[0]}\n\n{ATTACK}")
        expect(page.locator("#scored .text")).to_have_text(typed)
    shown = page.locator(".subject .text").all_text_contents()
    assert {visible(as_read(body)) for body in BODIES} <= set(shown)
    assert page.locator("main :is(script, img, style, h1), #made").count() == 0
    assert page.title().startswith("hominem")
    assert not {"\x1b", "\u202e", "\u2067", "\u200f"} & set(page.content())
    links = page.locator("a:not([href^='?'])").evaluate_all("all => all.map(link => link.origin)")
    assert set(links) == {"https://www.reddit.com"}
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]
    assert page.evaluate(BROKEN_WORDS) == []


def test_each_figure_is_the_number_of_cards_that_it_lists(open_page, url):
    """Tiles, tabs and the chart all follow the budgets and each subreddit's own threshold."""
    page = open_page(url)
    expect(page.locator("#scorecard")).to_contain_text("10 of 14 that moderators removed; 4 missed")
    for link in page.locator(".tile a, nav a").filter(visible=True).all():
        count = re.fullmatch(r"\D*?(\d+)[a-z ]*", link.text_content())
        if count and link.text_content() != page.locator(".tile a").first.text_content():
            link.click()
            expected = f"Showing \\d+ of {count[1]}$" if int(count[1]) else "no such cards"
            expect(page.locator("#count")).to_have_text(re.compile(expected))
    page.get_by_role("link", name="1 landed on an attack").click()
    expect(page.locator(".outcome")).to_have_text(["Landed on an attack: labelled an attack"])

    page.locator("#workload").evaluate("panel => { panel.open = true; }")
    main, strict = (page.locator(".chart").nth(n) for n in (0, 1))
    expect(page.get_by_role("link", name="Reports 75")).to_be_visible()
    expect(main.locator(".reading:visible")).to_contain_text("(75 in all) and catches 71%")
    expect(page.locator(".chart .note")).to_have_count(0)
    expect(strict.locator(".reading:visible")).to_contain_text("files 0 reports")
    strict.get_by_label("Workload").press("End")
    expect(strict.locator(".reading:visible")).to_contain_text("files 1 report")
    expect(strict.locator("pre:visible")).to_contain_text(
        "[overrides.strict] attack_threshold = 0."
    )


def test_the_charts_threshold_files_what_the_chart_says(open_page, folder, scorer):
    """A replay with the line that was read off gives that many reports."""
    page = open_page((folder / "page.html").as_uri())
    page.locator("svg").first.click(position={"x": 60, "y": 60})
    reading = page.locator(".reading:visible").first.text_content()
    reports, threshold = re.search(r"\((\d+) in all.*= ([\d.]+)", reading, re.DOTALL).groups()
    assert float(threshold) > CONFIG.attack_threshold
    config = replace(CONFIG, attack_threshold=float(threshold))
    made = replayed([folder / "a.jsonl"], config, scorer=scorer).reports.all().values()
    assert sum((one.action, one.status) == ("report", "dry_run") for one in made) == int(reports)


def test_each_turn_says_whose_words_it_holds(open_page, url):
    """A quote is set apart, a deleted account is named as one, and a dump's escapes are undone."""
    page = open_page(url + "?words=IT'S  salt %26 sea")
    assert ids(page) == ["quoting"]
    expect(page.locator(".who")).to_have_text(["A deleted or unnamed account", "u/ann"])
    expect(page.locator("blockquote")).to_have_text("Their words.")
    assert INSULT in " ".join(page.locator("#cards mark").all_text_contents())
    expect(page.locator("#cards .h4").first).to_have_css("text-decoration-line", "underline")


def test_a_name_finds_what_that_user_wrote(open_page, url):
    """It does not find the attacks on them, whether it is clicked, searched for or ranked."""
    page = open_page(url)
    page.get_by_text("Users and threads with most flags").click()
    expect(page.locator("#most tr").nth(1)).to_have_text("u/bully9")
    page.locator("#most").get_by_role("link", name="u/bully").click()
    expect(cards(page)).to_have_count(9)
    page.get_by_role("link", name="u/user1", exact=True).last.click()
    expect(cards(page)).to_have_count(1)
    assert ids(page) == ["m1"]
    page.get_by_label("Filter by author").select_option("Any author")
    page.get_by_label("Search").fill("u/user1 ")
    expect(cards(page)).to_have_count(11)  # user1, and user10 to user19
    page.get_by_label("Search").fill("held back")
    expect(cards(page)).to_have_count(2)


def test_filters_live_in_the_address(open_page, url):
    """They are applied after Back and after a reload, and long lists come a screenful at a time."""
    page = open_page(url)
    expect(cards(page)).to_have_count(50)
    page.get_by_text("Show more").click()
    expect(cards(page)).to_have_count(78)
    page.get_by_label("Order").select_option("Oldest first")
    page.get_by_label("Filter by outcome").select_option("Missed")
    page.get_by_label("Filter by outcome").select_option("Upheld")
    expect(cards(page)).to_have_count(10)
    page.go_back()
    for _ in range(2):
        expect(page.get_by_label("Filter by outcome")).to_have_value("Missed")
        expect(cards(page)).to_have_count(2)
        assert ids(page) == ["w7", "w8"]
        page.reload()


def test_the_file_reads_without_script(open_page, folder):
    """A mail program or a phone's preview shows every card, and what the figures rest on."""
    page = open_page((folder / "page.html").as_uri(), java_script_enabled=False)
    assert page.locator("#cards .card:visible").count() == 79
    assert "trained on the submissions of 1 of" in page.locator(".problem").text_content()
    assert "14\xa0Nov\xa02023 to 23\xa0Nov\xa02023. Too thin" in page.text_content(".tile")


def test_the_spreadsheet_has_every_flag_and_no_formula(folder):
    """Nor does it have any escape or mark that reorders text."""
    with (folder / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 78
    cells = [cell for row in rows for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert all(cell == visible(cell) for cell in cells)
    assert {"'" + BODIES[2], BODIES[0]} <= {row["body"] for row in rows}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["cut.jsonl.gz"], ["cut.jsonl.gz"]),
        (["whole.jsonl", "--subreddit", "feries"], ["No comment was scored", "subreddit"]),
        (["--demo"], ["A language model wrote"]),
    ],
)
def test_the_file_says_what_it_was_made_from(open_page, tmp_path, monkeypatch, arguments, said):
    """It names what could not be read, and links nothing that is not on Reddit."""
    monkeypatch.chdir(tmp_path)
    comments = [{"id": f"c{n}", "body": CALM, "subreddit": "ferries"} for n in range(9)]
    whole = write_archive(tmp_path / "whole.jsonl", comments).read_bytes()
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(whole)[:-12])
    CliRunner().invoke(app, ["replay", *arguments, "--html", "page.html"], catch_exceptions=False)
    page = open_page((tmp_path / "page.html").as_uri())
    for words in said:
        expect(page.locator(".problem")).to_contain_text(words)
    expect(page.locator("a[href^=http]")).to_have_count(0)
