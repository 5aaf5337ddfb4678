"""`hominem run`, `status` and `doctor` as whole processes, against the stand-in."""

import json
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import soak
from tests.process import ENVIRONMENT, Daemon, damage, hominem, rows, until, write_config
from tests.standin import APP, BLOCKED, LOGIN, Fault
from tests.texts import ATTACK, CALM, INSULT


@pytest.fixture
def config(tmp_path, reddit):
    def write(login=True, account=None, **settings):
        table = reddit.account(login=login) | (account or {})
        return write_config(tmp_path, table, **{"poll_seconds": 0.1} | settings)

    return write


def following(daemon):
    until(lambda: daemon.events("following"))


def test_dry_run_logs_and_stores_but_never_writes(config, reddit, tmp_path):
    """A subreddit that the config does not name is a dry-run, and needs no login."""
    reddit.listings["elsewhere"] = []
    with Daemon(config(login=False, dry_run=False), "--subreddit", "r/Elsewhere") as daemon:
        following(daemon)
        name = reddit.post(ATTACK, subreddit="elsewhere")
        until(lambda: daemon.events("would_report"))
    assert INSULT in daemon.events("would_report")[0]["reason"]
    assert rows(tmp_path, "SELECT id, status FROM reports") == [(name, "dry_run")]
    assert reddit.writes() == []


def test_the_dry_run_flag_overrides_a_live_config(config, reddit):
    """`--dry-run` files nothing, even with a moderator's account."""
    with Daemon(config(dry_run=False), "--dry-run") as daemon:
        following(daemon)
        reddit.post(ATTACK)
        until(lambda: daemon.events("would_report"))
    assert reddit.writes() == []


def test_the_example_config_works_as_it_is(reddit, tmp_path):
    """The example runs with credentials from PRAW's environment variables and praw.ini."""
    shutil.copy(
        Path(__file__).parents[3] / "config.example.toml", path := tmp_path / "hominem.toml"
    )
    variables = {f"praw_{key}": value for key, value in APP.items()}
    reddit.post(CALM)
    with Daemon(
        path, env=ENVIRONMENT | variables | {"XDG_CONFIG_HOME": reddit.settings_folder(tmp_path)}
    ) as daemon:
        until(lambda: daemon.events("scored"))


def test_live_it_reports_tells_systemd_and_shows_its_status(config, reddit, tmp_path):
    """A live daemon files reports until SIGTERM, and `status` notices once it has gone silent."""
    path = config(dry_run=False, reports_per_day=1)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"\0hominem-{reddit.url}")
        systemd.settimeout(60)
        with Daemon(path, env=ENVIRONMENT | {"NOTIFY_SOCKET": "@" + address[1:]}) as daemon:
            assert systemd.recv(99) == b"READY=1\nWATCHDOG=1"
            sent, held = reddit.post(ATTACK), reddit.post(ATTACK)
            until(lambda: daemon.events("report_sent") and daemon.events("held_back"))
            as_json, as_text = (
                hominem("status", "--config", path, *flag) for flag in (["--json"], [])
            )
            daemon.process.terminate()
            assert daemon.process.wait(60) == 0
    assert reddit.reported() == [sent]
    assert as_json.returncode == as_text.returncode == 0
    [status] = json.loads(as_json.stdout)["subreddits"]
    assert (status["last_comment"], status["reports"]) == (held, {"used": 1, "limit": 1})
    assert [one["id"] for one in status["held"]] == [held]
    assert "1 of 1" in as_text.stdout
    assert INSULT in as_text.stdout

    with closing(sqlite3.connect(tmp_path / "hominem.db", isolation_level=None)) as database:
        database.execute("UPDATE subreddits SET polled = polled - 3600")
    stalled = hominem("status", "--config", path)
    assert (stalled.returncode, "STALLED" in stalled.stdout) == (1, True)


def test_the_watchdog_starves_when_polls_cannot_be_stored(config, reddit, tmp_path):
    """A process that lives but gets nothing done must not look healthy."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"\0hominem-{reddit.url}")
        with Daemon(config(), env=ENVIRONMENT | {"NOTIFY_SOCKET": "@" + address[1:]}) as daemon:
            following(daemon)
            rows(tmp_path, "ALTER TABLE comments RENAME TO lost")
            until(lambda: daemon.events("waiting"))
            systemd.setblocking(False)
            with pytest.raises(BlockingIOError):
                while systemd.recv(99):
                    pass
            until(lambda: len(daemon.events("waiting")) > 3)
            with pytest.raises(BlockingIOError):
                systemd.recv(99)


def test_a_second_daemon_refuses_to_start(config):
    """The first carries on."""
    with Daemon(path := config()) as first:
        following(first)
        second = hominem("run", "--config", path)
        assert first.process.poll() is None
    assert (second.returncode, "already running" in second.stderr) == (2, True)


@pytest.mark.parametrize(
    ("account", "settings", "cause"),
    [
        ({"password": "wrong-secret"}, {}, "`password`"),
        ({"client_secret": "wrong-secret"}, {}, "`client_secret`"),
        ({"client_id": ""}, {}, "missing credential `client_id`"),
        ({}, {"subreddits": ["hidden"]}, "r/hidden (403): it is private"),
        ({}, {"subreddits": ["gone"]}, "r/gone: it is misspelt or banned"),
        ({}, {"subreddits": ["chnagemyview"]}, "r/chnagemyview: it is misspelt"),
        ({}, {"subreddits": ["elsewhere"], "dry_run": False}, "is not a moderator"),
    ],
)
def test_what_no_restart_cures_is_one_line_and_exit_2(config, reddit, account, settings, cause):
    """`doctor` finds the same, and neither shows a secret."""
    reddit.private, reddit.banned, reddit.listings["elsewhere"] = {"hidden"}, {"gone"}, []
    path = config(account=account, **settings)
    run, doctor = hominem("run", "--config", path), hominem("doctor", "--config", path)
    assert (run.returncode, doctor.returncode) == (2, 1)
    [line] = run.stderr.splitlines()
    assert cause in line
    assert cause in doctor.stdout
    assert ("hominem automod" in line) == ("wrong-secret" in account.values() or "403" in cause)
    assert ("hominem automod" in doctor.stdout) == ("hominem automod" in line)
    for secret in ("wrong-secret", APP["client_secret"], LOGIN["password"]):
        assert secret not in run.stderr + doctor.stdout + doctor.stderr


def test_doctor_passes_a_good_setup_and_changes_nothing(config, reddit, tmp_path):
    """`doctor` creates no database and files no report."""
    result = hominem("doctor", "--config", config(dry_run=False))
    assert result.returncode == 0
    assert [line.split()[1] for line in result.stdout.splitlines()] == [
        "config:", "models:", "database:", "login:", "r/changemyview:", "moderator:",
    ]  # fmt: skip
    assert not (tmp_path / "hominem.db").exists()
    assert reddit.writes() == []


def test_an_outage_at_the_start_is_waited_out(config, reddit):
    """What was posted while the network filter blocked the bot is reported afterwards."""
    reddit.fault = lambda *_: BLOCKED
    with Daemon(config(dry_run=False)) as daemon:
        until(lambda: daemon.events("waiting"))
        name = reddit.post(ATTACK)
        reddit.fault = lambda *_: None
        until(lambda: reddit.reported() == [name])


def test_one_subreddit_that_is_refused_does_not_stop_the_others(config, reddit):
    """It is retried until it is back. Only when none can work does the daemon end."""
    reddit.listings["second"], reddit.private = [], {"second"}
    with Daemon(config(subreddits=["second", "changemyview"], poll_seconds=0.02)) as daemon:
        until(lambda: len(daemon.events("waiting")) > 6)
        reddit.post(ATTACK)
        until(lambda: daemon.events("would_report"))
        reddit.private = set()
        reddit.post(ATTACK, subreddit="second")
        until(lambda: len(daemon.events("would_report")) == 2)
        assert [event["subreddit"] for event in daemon.events("failing")] == ["second"]
        reddit.private = {"second", "changemyview"}
        assert daemon.process.wait(60) == 2
    last = daemon.log.read_text().splitlines()[-1]
    assert "r/second" in last and "r/changemyview" in last


def test_a_wrong_clock_loses_nothing_however_it_is_set(config, reddit):
    """It starts two hours fast, and is put right, set back an hour, and set years forward."""
    with Daemon(path := config(dry_run=False), clock_error=7200) as daemon:
        following(daemon)
        for error in (7200, 0, -3600, 3e8):
            daemon.set_clock(error)
            time.sleep(0.3)
            name = reddit.post(ATTACK)
            until(lambda name=name: name in reddit.reported())
        daemon.set_clock(0)
        until(lambda: rows(path.parent, "SELECT 1 FROM subreddits WHERE abs(clock_error) < 9"))
        assert hominem("status", "--config", path).returncode == 0
    assert len(reddit.reports) == 4


def test_damage_that_comes_while_it_runs_ends_the_daemon_with_one_line(config, reddit, tmp_path):
    """A damaged database gives exit status 2, since no restart would cure it."""
    with Daemon(config()) as daemon:
        following(daemon)
        with closing(sqlite3.connect(tmp_path / "hominem.db", timeout=30)) as database:
            damage(tmp_path)
            database.execute("UPDATE subreddits SET polled = 1")  # so that it drops its cache
            database.commit()
        reddit.post(CALM)
        assert daemon.process.wait(60) == 2
    log = daemon.log.read_text()
    assert "hominem.db is damaged" in log.splitlines()[-1]
    assert "Traceback" not in log


def test_a_rate_limit_pauses_every_request(config, reddit):
    """No request is made for as long as Reddit asks."""
    times = []

    def limit_once(method, path):
        times.append(time.monotonic())
        return Fault(429, retry_after=2) if len(times) == 6 else None

    reddit.fault = limit_once
    with Daemon(config()):
        until(lambda: len(times) > 6)
    assert times[6] - times[5] >= 2


def test_a_passing_refusal_is_survived_and_a_lasting_one_is_not(config, reddit, tmp_path):
    """A subreddit that stays private ends the daemon with exit 2."""
    with Daemon(config(poll_seconds=0.05)) as daemon:
        following(daemon)
        until(lambda: rows(tmp_path, "SELECT 1 FROM subreddits WHERE polled"))
        faults = [Fault(403), Fault(404)]
        reddit.fault = lambda _, path: faults.pop() if faults and "comments" in path else None
        until(lambda: daemon.events("recovered"))
        reddit.private.add("changemyview")
        assert daemon.process.wait(60) == 2


@pytest.mark.parametrize("hang", ["request", "rate limit"])
def test_sigterm_does_not_wait_for_reddit(config, reddit, hang):
    """It stops in the middle of a wait that would last minutes."""
    with Daemon(config(account={"timeout": 120})) as daemon:
        following(daemon)
        seen = len(reddit.requests)
        if hang == "request":
            reddit.fault = lambda *_: Fault(None, delay=120)
        else:
            reddit.rate_limit = (0, 1000, 600)
        until(lambda: len(reddit.requests) > seen)
        time.sleep(0.5)
        daemon.process.terminate()
        assert daemon.process.wait(30) == 0
        assert daemon.events("stopped")


def test_a_short_soak(tmp_path):
    """Through kills, faults and flame wars, no grave attack is lost and none is reported twice."""
    result = soak.soak(soak.written_comments(700), tmp_path, kills=3, failing=0.05, wars=3)
    assert result.faults > 0
    assert result.expected > 30
    assert result.grave > 40
    assert not any(result.mistakes), result
