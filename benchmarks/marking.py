"""Mark an archive's reports in a real browser, with mishaps, and check what the database holds."""

import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import typer
from playwright.sync_api import Locator, Page, expect

from bot.config import Config
from bot.replay.replaying import replayed
from bot.store import Store
from tests.browser import DESKTOP, PHONE, chromium, reviewing, save
from tests.process import rows, write_config

_ANSWERS = {"attack": ("a", "An attack"), "fine": ("n", "No attack")}
_IN_SIGHT = """words => {
    const { top, bottom } = words.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
}"""
expect.set_options(timeout=90_000)


class _Review:
    """`hominem review` as a process, and what can go wrong with it."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack = folder, stack
        self.address = self._start(0)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._stack.close()
        yield
        self._start(self.address.rpartition(":")[2])

    @contextmanager
    def locked(self) -> Iterator[None]:
        with closing(sqlite3.connect(self._folder / "hominem.db", timeout=30)) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield

    def _start(self, port: object) -> str:
        link = self._stack.enter_context(reviewing(write_config(self._folder, {}), "--port", port))
        return link.rsplit("/", 2)[0]


def _tap(page: Page, number: int, mark: str) -> Locator:
    card = page.locator("#cards .card").nth(number)
    card.locator(".subject").get_by_role("button", name=_ANSWERS[mark][1]).tap()
    return card


def _press(page: Page, number: int, mark: str) -> Locator:
    card = page.locator("#cards .card").nth(number)
    expect(card).to_contain_class("current")
    if not card.locator(".subject .h4").first.evaluate(_IN_SIGHT):
        raise SystemExit(f"card {number} is outlined, but its shaded words are off the screen")
    page.keyboard.press(_ANSWERS[mark][0])
    return card


def _go_through(
    page: Page, review: _Review, give: Callable[[Page, int, str], Locator], count: int
) -> dict[str | None, str]:
    """Mark in five rounds, and say what was meant. Every seventh mark is a slip that is undone."""
    rng, meant = random.Random(0), {}
    for turn, mishap in enumerate([None, review.stopped, None, review.locked, None]):
        with mishap() if mishap else ExitStack():
            for number in range(turn * count // 5, (turn + 1) * count // 5):
                mark, slip = rng.sample(list(_ANSWERS), 2)
                if number % 7 == 3:
                    give(page, number, slip)
                    page.get_by_role("button", name="Undo").click()
                meant[give(page, number, mark).get_attribute("data-id")] = mark
            if mishap:
                expect(page.locator("#message")).to_contain_text("not saved yet")
        expect(page.locator(".unsaved")).to_have_count(0)
    return meant


def main(archive: Path, folder: Path, count: int = 50) -> None:
    """Mark up to 50 reports by touch and as many by keys. FOLDER keeps the replay for next time."""
    folder.mkdir(exist_ok=True)
    if not (database := folder / "hominem.db").exists():
        save(replayed([archive], Config()), database)
    links = Store.open(database).links
    with ExitStack() as stack, chromium() as browser:
        review = _Review(folder, stack)
        for give, size, order in ((_tap, PHONE, "time"), (_press, DESKTOP, "-time")):
            name = f"{give.__name__.strip('_')}-{random.randrange(10**6)}"
            page = browser.new_page(viewport=size, has_touch=give is _tap)
            page.goto(f"{review.address}/{links.issue(name, 0)}/?view=reports&order={order}")
            page.keyboard.type("jk" * (give is _press))
            meant = _go_through(page, review, give, count)
            query = f"SELECT comment, mark FROM marks WHERE moderator = '{name}'"
            stored = dict(rows(folder, query))
            print(f"{name}: {len(meant)} meant, {len(stored)} stored, the same: {meant == stored}")
            if meant != stored:
                raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
