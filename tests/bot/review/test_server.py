"""Who `hominem review` answers, and how it shares the database with the daemon."""

import json
import os
import re
import subprocess
import threading
from http.client import HTTPConnection

import pytest

from bot.feedback.track_record import load_lessons
from bot.review.server import create_app
from bot.store import Store
from tests.process import COMMAND, ENVIRONMENT, rows, write_config
from tests.texts import ATTACK, INSULT

OWN = {"Origin": "http://localhost"}


@pytest.fixture
def flagged(bot, reddit):
    bot.start(dry_run=True)
    name = reddit.post(ATTACK)
    bot.poll()
    return name


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", OWN),
        ("/tokem/", OWN),
        ("/tök/", OWN),
        ("/token/", {"Host": "other.example", "Origin": "http://other.example"}),
        ("/token/", {"Host": "localhost.other.example"}),
        ("/token/", {"Origin": "http://other.example"}),
        ("/token/", {"Origin": "http://localhost:9"}),
        ("/token/", {"Origin": "null"}),
    ],
)
def test_it_answers_only_its_own_link_host_and_origin(bot, flagged, scorer, path, headers):
    """Anyone else can neither read nor mark, and is not told the link."""
    client = create_app(bot.store, bot.config, scorer, "token").test_client()
    read = client.get(path, headers=headers)
    marked = client.post(path + "mark", json={"id": flagged, "mark": "fine"}, headers=headers)
    assert {read.status_code, marked.status_code} <= {400, 403}
    assert INSULT not in read.text
    assert "token" not in read.text + str(read.headers)
    assert load_lessons(bot.store, bot.config) == []


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("mark", '{"id": "c000000", "mark": "fine"}', {}, 403),
        ("mark", '{"id": "c000000", "mark": "maybe"}', OWN, 400),
        ("mark", '{"id": "nosuch", "mark": "fine"}', OWN, 404),
        ("score", "[", OWN, 400),
        ("score", '{"text": "\\ud83d"}', OWN, 400),
        ("correct", '{"text": " ", "attack": true}', OWN, 400),
        ("correct", '{"text": "[removed]", "attack": true}', OWN, 400),
    ],
)
def test_a_bad_request_stores_nothing(bot, flagged, scorer, path, body, headers, status):
    """It gets one line of plain text."""
    client = create_app(bot.store, bot.config, scorer, "token").test_client()
    answer = client.post(f"/token/{path}", data=body, headers=headers)
    assert (answer.status_code, answer.mimetype) == (status, "text/plain")
    assert rows(bot.folder, "SELECT * FROM corrections") == []
    assert load_lessons(bot.store, bot.config) == []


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
    """Even if it is killed in the middle of a write."""
    os.chown(path := bot.folder / "hominem.db", 61234, 61234)
    review = Store.open(path, create=False)
    with review.transaction():
        review.marks.mark_comment(flagged, "fine", bot.now)
        owners = {file.name: file.stat().st_uid for file in bot.folder.iterdir()}
    assert owners == {"hominem.db": 61234, "hominem.db-journal": 61234}


def test_the_command_serves_on_loopback_at_the_link_that_it_prints(bot, flagged):
    """Through a tunnel too, where the browser's port is another."""
    command = [COMMAND, "review", "--port", "0", "--config", write_config(bot.folder, {})]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            line = process.stdout.readline()
            port, path = re.search(r"http://127\.0\.0\.1:(\d+)(/.{32}/)", line).groups()
            connection = HTTPConnection("127.0.0.1", int(port))
            tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
            mark = json.dumps({"id": flagged, "mark": "attack"})
            connection.request("POST", path + "mark", mark, tunnel)
            assert json.load(connection.getresponse())["outcome"] == "Upheld"
        finally:
            process.kill()
