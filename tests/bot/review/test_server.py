"""Who `hominem review` answers, and how it shares the database with the daemon."""

import os
import re
import sqlite3
import threading
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from bot.feedback.track_record import load_lessons
from bot.output.pages.render import version
from bot.review.access import Address, Gate
from bot.review.server import create_app
from bot.store import Store
from models.errors import InputError
from tests.browser import SECRET, reviewing
from tests.process import rows, write_config
from tests.texts import ATTACK, HEATED, INSULT

OWN = {"Origin": "http://localhost"}
URL = "https://mods.example/"


@pytest.fixture
def flagged(bot, reddit):
    bot.start(dry_run=True)
    name = reddit.post(ATTACK)
    bot.poll()
    return name


@pytest.fixture
def change(bot, flagged):
    """A mark as the page sends it."""
    seen = version(bot.store.comments.get([flagged])[flagged])
    about = {"id": flagged, "question": "comment", "version": seen}
    return about | {"was": None, "mark": "fine", "moderator": ""}


@pytest.fixture
def client(bot, flagged, scorer):
    gate = Gate(bot.store.links, None, SECRET)
    return create_app(bot.store, bot.config, scorer, gate).test_client()


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", OWN),
        ("/another-secret/", OWN),
        ("/tök/", OWN),
        (f"/{SECRET}/", {"Host": "other.example", "Origin": "http://other.example"}),
        (f"/{SECRET}/", {"Host": "localhost.other.example"}),
        (f"/{SECRET}/", {"Origin": "http://other.example"}),
        (f"/{SECRET}/", {"Origin": "http://localhost:9"}),
        (f"/{SECRET}/", {"Origin": "null"}),
        (f"/{SECRET}/", OWN | {"X-Forwarded-For": "192.0.2.1"}),
    ],
)
def test_it_answers_only_its_own_link_host_and_origin(bot, client, change, path, headers):
    """Anyone else can neither read nor mark, and is not told the link."""
    read = client.get(path, headers=headers)
    marked = client.post("/mark", json=change, headers=headers)
    assert {read.status_code, marked.status_code} <= {400, 403}
    assert INSULT not in read.text
    assert SECRET not in read.text + str(read.headers)
    assert load_lessons(bot.store, bot.config) == []


@pytest.mark.parametrize(
    ("fault", "headers", "status"),
    [
        ({}, {}, 403),
        ({}, {"Origin": "http://other.example"}, 403),
        ({"moderator": "ann"}, OWN, 403),
        ({"mark": "maybe"}, OWN, 422),
        ({"mark": "useful"}, OWN, 422),
        ({"id": "nosuch"}, OWN, 422),
        ({"text": "\ud83d"}, OWN, 422),
        ({"text": " "}, OWN, 422),
        ({"text": "[removed]"}, OWN, 422),
    ],
)
def test_a_bad_request_stores_nothing(bot, client, change, fault, headers, status):
    """It gets one line of plain text, where the same request without the fault is stored."""
    client.get(f"/{SECRET}/")
    answer = client.post("/mark", json=change | fault, headers=headers)
    assert (answer.status_code, answer.mimetype) == (status, "text/plain")
    assert bot.store.marks.on_comments() == bot.store.marks.on_texts() == {}
    for _ in range(2):
        assert client.post("/mark", json=change, headers=OWN).status_code == 200
    assert load_lessons(bot.store, bot.config) == [(ATTACK, False, "post")]


@pytest.mark.parametrize(
    "url", ["http://mods.example/", "http://100.64.0.1:8765", "mods.example", "https://a:b/", ""]
)
def test_an_address_without_https_is_refused(url):
    """No link is issued for it, and nothing is served to it."""
    with pytest.raises(InputError, match="--url"):
        Address(url)


def test_a_personal_link_is_stored_as_a_hash_until_it_is_revoked(bot, flagged, scorer):
    """A new link ends the old one, however the name is spelt, and the marks stay."""
    gate = Gate(bot.store.links, Address(URL), None)
    client = create_app(bot.store, bot.config, scorer, gate).test_client()

    def status(url):
        return client.get(url, headers={"X-Forwarded-Proto": "https"}).status_code

    old, new = (bot.command("invite", name, "--url", URL).stdout for name in ("u/Ann", "ann"))
    assert "earlier link no longer works" in new
    old, new = old.split()[0], new.split()[0]
    assert [status(URL), status(old), status(new), status(URL)] == [403, 403, 200, 200]
    assert (status(new.rstrip("/")), client.get(new).status_code) == (200, 403)
    assert not bot.on_disk(new.split("/")[-2])
    assert bot.command("invite").stdout.split()[0] == "ann"
    bot.store.marks.mark_comment(flagged, "fine", bot.now, "ann")
    bot.command("revoke", "ANN")
    assert [status(new), status(URL)] == [403, 403]
    assert rows(bot.folder, "SELECT moderator FROM marks") == [("ann",)]
    with pytest.raises(InputError, match="ann has no link"):
        bot.command("revoke", "ann")


def test_no_page_reads_every_comment(bot, reddit, client):
    """So a page takes no longer when the database holds millions."""
    reddit.post(HEATED[0])
    bot.poll()
    queries = []
    bot.store._db.conn.set_trace_callback(queries.append)
    assert client.get(f"/{SECRET}/").status_code == client.get("/workload").status_code == 200
    connection = sqlite3.connect(bot.folder / "hominem.db")
    plans = [
        (step, query)
        for query in queries
        if query.startswith(("SELECT", "WITH"))
        for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {query}")
    ]
    few = "comments_(notices|labelled|strong|risky|always)"  # indexes of a few comments each
    assert len(plans) > 10
    assert [plan for plan in plans if re.match(f"SCAN comments(?!.*{few})", plan[0])] == []


def test_the_daemon_waits_for_a_mark_that_is_being_written(bot, reddit, flagged):
    """Neither fails, and the mark outlasts the comment's being read again."""
    review = Store.open(bot.folder / "hominem.db")
    writing = threading.Event()

    def mark_slowly():
        with review.transaction():
            review.marks.mark_comment(flagged, "fine", bot.now)
            writing.set()
            threading.Event().wait(0.3)

    (thread := threading.Thread(target=mark_slowly)).start()
    writing.wait()
    reddit.approve(flagged)
    bot.poll()
    thread.join()
    assert rows(bot.folder, "SELECT marks.mark, approved FROM marks, comments") == [("fine", 1)]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_as_root_it_leaves_nothing_that_the_service_cannot_open(bot, flagged):
    """That holds even if it is killed in the middle of a write."""
    os.chown(path := bot.folder / "hominem.db", 61234, 61234)
    review = Store.open(path, create=False)
    with review.transaction():
        review.marks.mark_comment(flagged, "fine", bot.now)
        owners = {file.name: file.stat().st_uid for file in bot.folder.iterdir()}
    assert owners == {"hominem.db": 61234, "hominem.db-journal": 61234}


def test_the_command_serves_on_loopback_at_the_link_that_it_prints(bot, flagged):
    """It does so through a tunnel too, where the browser's port is another."""
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    with reviewing(write_config(bot.folder, {}), "--port", 0) as link:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/.{32}/", link)
        answer = build_opener(ProxyHandler({})).open(Request(link, headers=tunnel))
        assert flagged in answer.read().decode()
