"""The pages in a real browser: how quick with thousands of flags, and how they look."""

import json
import statistics
import tempfile
import time
from pathlib import Path

import typer
from playwright.sync_api import FloatRect
from rich import print

from benchmarks.inputs import in_threads, write_archive, written_bodies
from bot.archive import DEMO
from bot.config import Account, Config
from bot.daemon.jobs import Jobs
from bot.output.pages.files import write_html
from bot.reddit.client import Reddit
from bot.reddit.clock import Clock
from bot.replay.replaying import replayed
from bot.store import Store
from models.data import behaviour
from models.loading import load_scorer
from tests.browser import DESKTOP, NARROW, PHONE, Served, chromium
from tests.standin import StandIn

app = typer.Typer(add_completion=False)
_SEARCH = """words => {
    const start = performance.now(), box = document.querySelector("[name=words]");
    box.value = words;
    box.dispatchEvent(new Event("input", {bubbles: true}));
    document.body.offsetHeight;
    return (performance.now() - start) / 1000;
}"""


@app.command()
def speed(flags: int = 5_000, runs: int = 5) -> None:
    """Write a page with that many flags, each in its exchange, then open and search it."""
    insults = behaviour.CLASSIC.texts()["plain_insult"]
    padding = " ".join(behaviour.CLASSIC.texts()["blunt_disagreement"][:4])
    bodies = [f"{insults[n % len(insults)]} {padding}" for n in range(flags)]
    config = Config(attack_threshold=0.05)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        store = replayed([write_archive(Path(folder, "a.jsonl"), in_threads(bodies))], config)
        card, path = load_scorer().card, Path(folder, "page.html")
        start = time.process_time()
        write_html(store, config, card, path)
        print(f"{path.stat().st_size / 1e6:.1f} MB in {time.process_time() - start:.1f} CPU s")
        times: dict[str, list[float]] = {"open": [], "search": []}
        for _ in range(runs):
            with browser.new_page() as page:
                start = time.monotonic()
                page.goto(path.as_uri())
                times["open"].append(time.monotonic() - start)
                shown = page.locator("#count").text_content()
                times["search"].append(page.evaluate(_SEARCH, "idiot"))
    print(shown)
    for name, some in times.items():
        print(f"{name}: {_spread(some)}")


@app.command()
def screenshots(out: Path) -> None:
    """Picture both pages at three widths, light and dark. All comments and verdicts are made up."""
    out.mkdir(exist_ok=True)
    scorer = load_scorer()
    with tempfile.TemporaryDirectory() as folder, StandIn() as reddit, chromium() as browser:
        config = Config(
            subreddits=("hominem_demo",),
            attack_rules=(2,),
            early_warnings=True,
            reddit=Account(**reddit.account()),
        )
        store = Store.open(Path(folder, "hominem.db"))
        _a_made_up_week(reddit, store, config)
        write_html(replayed([DEMO], config), config, scorer.card, path := Path(folder, "page.html"))
        with Served(store, config, scorer) as review:
            link = review.link(store.links.issue("demo_mod", time.time()))
            for name, url in (("replay", path.as_uri()), ("review", link)):
                page = browser.new_page()
                page.goto(url)
                for size in (NARROW, PHONE, DESKTOP):
                    page.set_viewport_size({"width": size["width"], "height": 1_500})
                    for scheme in ("light", "dark"):
                        page.emulate_media(color_scheme=scheme)
                        page.screenshot(path=out / f"{name}-{size['width']}-{scheme}.png")
            # For the README: the first two comments, without the made-up week's figures.
            page.emulate_media(color_scheme="light")
            first = page.locator("nav").bounding_box()
            last = page.locator("#cards .card").nth(1).bounding_box()
            assert first and last
            left, top = first["x"] - 16, first["y"] - 8
            bottom = last["y"] + last["height"] + 10
            clip = FloatRect(x=left, y=top, width=first["width"] + 32, height=bottom - top)
            page.screenshot(path=out / "review.png", clip=clip, full_page=True)


def _spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s ({min(seconds):.2f}-{max(seconds):.2f})"


def _a_made_up_week(reddit: StandIn, store: Store, config: Config) -> None:
    """Post the behaviour suite's comments, have moderators remove some, and add the demo's."""
    [name] = config.subreddits
    reddit.listings[name], reddit.moderated[name] = [], ["all"]
    now = time.time() - 7 * 86_400
    reddit.clock = lambda: now
    client = Reddit(config.reddit, Clock(timer=reddit.clock))
    bot = Jobs(config, [name], True, store, client, load_scorer())
    bot.check_rights(name)
    insults = {
        text
        for kind in ("plain_insult", "polite_condescension")
        for text in behaviour.CLASSIC.texts()[kind]
    }
    for day, bodies in enumerate(zip(*[iter(written_bodies(7 * 30))] * 30, strict=True)):
        posted = {reddit.post(one, subreddit=name, link_id=f"t3_{day}"): one for one in bodies}
        bot.poll(name)
        now += 2_400
        for comment in (one for one, body in posted.items() if body in insults):
            reddit.remove(comment)
            reddit.notify(comment, 2)
        now += 84_000
    reddit.submit("Nuclear power comes too late to help the climate", "nuclear", subreddit=name)
    for thing in map(json.loads, DEMO.read_text().splitlines()):
        reddit.post(**thing | {"created_utc": int(now)})
    bot.poll(name)
    bot.read_log(name)


if __name__ == "__main__":
    app()
