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
from bot.review.server import create_app
from bot.store import Store
from models.data import behaviour
from models.loading import load_scorer
from tests.browser import DESKTOP, PHONE, chromium, served
from tests.standin import StandIn

app = typer.Typer(add_completion=False)
_SEARCH = """words => {
    const start = performance.now(), box = document.querySelector("#words");
    box.value = words;
    box.dispatchEvent(new Event("input", {bubbles: true}));
    document.body.offsetHeight;
    return (performance.now() - start) / 1000;
}"""


@app.command()
def speed(flags: int = 5_000, runs: int = 5) -> None:
    """Write a page with that many flags, each in its exchange, then open and search it."""
    insults = behaviour.cases()["plain_insult"]
    padding = " ".join(behaviour.cases()["blunt_disagreement"][:4])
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
        print(f"{name}: median {statistics.median(some):.2f} s ({min(some):.2f}-{max(some):.2f})")


@app.command()
def screenshots(out: Path) -> None:
    """Both pages, at both widths, light and dark. All comments and verdicts are made up."""
    out.mkdir(exist_ok=True)
    scorer = load_scorer()
    with tempfile.TemporaryDirectory() as folder, StandIn() as reddit, chromium() as browser:
        config = Config(
            subreddits=("hominem_demo",), attack_rules=(2,), reddit=Account(**reddit.account())
        )
        store = Store.open(Path(folder, "hominem.db"))
        _a_made_up_week(reddit, store, config)
        write_html(store, config, scorer.card, path := Path(folder, "page.html"))
        with served(create_app(store, config, scorer, "demo"), "demo") as review:
            for name, url in (("replay", path.as_uri()), ("review", review)):
                page = browser.new_page()
                page.goto(url)
                for width, height in (PHONE, DESKTOP):
                    page.set_viewport_size({"width": width, "height": height + 400})
                    for scheme in ("light", "dark"):
                        page.emulate_media(color_scheme=scheme)
                        page.screenshot(path=out / f"{name}-{width}-{scheme}.png")
            # For the README: the first two comments, without the made-up week's figures.
            page.emulate_media(color_scheme="light")
            first = page.locator("nav").bounding_box()
            last = page.locator("#cards .shown").nth(1).bounding_box()
            assert first and last
            left, top = first["x"] - 16, first["y"] - 8
            bottom = last["y"] + last["height"] + 10
            clip = FloatRect(x=left, y=top, width=first["width"] + 32, height=bottom - top)
            page.screenshot(path=out / "review.png", clip=clip)


def _a_made_up_week(reddit: StandIn, store: Store, config: Config) -> None:
    """The behaviour suite's comments, with moderators who remove some, and then the demo's."""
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
        for text in behaviour.cases()[kind]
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
