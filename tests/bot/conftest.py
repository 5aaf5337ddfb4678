"""Fixtures for the tests of both pages."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, DESKTOP, Served, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """Open pages, each in a browser of its own. No script may fail or be blocked."""
    contexts, trouble = [], []

    def opened(url, viewport=DESKTOP, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert [one for one in trouble if "Failed to load resource" not in str(one)] == []


@pytest.fixture
def review(bot, scorer):
    """Serve `review` beside a bot that files every plain attack, in a dry-run."""
    bot.now = time.time() - 60
    bot.start(
        dry_run=True,
        early_warnings=False,
        attack_threshold=0.9,
        reports_per_day=999,
        reports_per_submission=999,
    )
    with Served(bot.store, bot.config, scorer) as served:
        yield served
