"""A team's first week, with real processes, two subreddits, two moderators and a chat."""

import re
import subprocess
import time
from contextlib import contextmanager

import requests

from bot.comment import DAY, Comment
from bot.output.pages.render import version
from tests.process import COMMAND, ENVIRONMENT, Daemon, hominem, until
from tests.standin import APP, LOGIN
from tests.texts import ATTACK, INSULT, REWORDED


@contextmanager
def reviewing(config):
    """Run `review` for personal links, and give its address."""
    command = [COMMAND, "review", "--port=0", "--url=http://127.0.0.1/", f"--config={config}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.kill()


def mark(link, moderator, name, verdict):
    """Open a personal link and mark one of the attacks, as the page does."""
    origin, session = link.rsplit("/", 2)[0], requests.Session()
    session.trust_env = False
    assert name in session.get(link).text
    change = {"id": name, "question": "comment", "was": None, "mark": verdict}
    change |= {"moderator": moderator, "version": version(Comment(name, ATTACK))}
    return session.post(f"{origin}/mark", json=change, headers={"Origin": origin}).text


def test_the_first_week(reddit, chat, tmp_path):
    """After `init`, a shell is needed only for the config, `calibrate` and the links."""
    days = [0.0]
    reddit.clock = lambda: time.time() + days[0] * DAY
    reddit.listings["ferries"], reddit.moderated["ferries"] = [], ["all"]
    reddit.submit("Ferries are best")
    here = {
        "cwd": tmp_path,
        "env": ENVIRONMENT | {"XDG_CONFIG_HOME": reddit.settings_folder(tmp_path)},
    }
    answers = [
        "changemyview, ferries",
        "",
        *APP.values(),
        "password",
        *LOGIN.values(),
        chat.url,
        "",
    ]
    assert hominem("init", input="\n".join(answers), **here).returncode == 0
    config = tmp_path / "hominem.toml"
    config.write_text("poll_seconds = 0.1\n" + config.read_text())

    with Daemon(config, **here) as daemon:
        until(lambda: len(daemon.events("following")) == 2)
        trial = []

        def attacked_on(*some_days):
            for days[0] in some_days:
                trial.append(reddit.post(ATTACK, author="troll"))
                reddit.post(REWORDED, subreddit="ferries", link_id=f"t3_day{len(trial)}")
                until(lambda: len(chat.messages("would report")) == 2 * len(trial))

        def calibrate():
            return hominem("calibrate", "--per-day=10", "--subreddit=ferries", **here)

        attacked_on(0.1)
        assert "Let the bot run for 3.0 more days" in calibrate().stderr
        attacked_on(2, 4, 6)
        assert "Rule 2" in chat.messages("4th in 30 days")[0]

        with reviewing(config) as address:
            for name, verdict in (("kim", "attack"), ("lee", "fine")):
                link = hominem("invite", name, f"--url={address}", **here).stdout.split()[0]
                mark(link, name, trial[1], "attack")
                seen = mark(link, name, trial[0], verdict)
            assert "kim" in seen
        days[0] = 7.01
        until(lambda: len(chat.messages("the last 7 days")) == 2)
        [summary] = chat.messages("u/troll (4)")
        assert "Reports upheld: 25% (1 of 4; 0 dismissed, 3 unknown)" in summary

        peak = daemon.peak_mb()
        live = config.read_text().replace("dry_run = true", "dry_run = false")
        live += calibrate().stdout.partition("very end of the config, and reload the bot:")[2]
        assert "[overrides.ferries]" in live
        for old, slip in (
            ("= false", "= no"),
            (LOGIN["password"], "x"),
            ('"ferries"]', '"ferries", "typo"]'),
        ):
            config.write_text(live.replace(old, slip))
            daemon.reload()
        assert hominem("run", "--check", **here).returncode == 2
        assert (len(daemon.events("config_refused")), reddit.writes()) == (3, [])
        config.write_text(live)
        daemon.reload()
        name = reddit.post(ATTACK)
        until(lambda: reddit.reported() == [name])
        assert INSULT in reddit.reports[0][1]

        reddit.private.add("ferries")
        until(lambda: chat.messages("r/ferries is failing"))
        daemon.reload()
        until(lambda: len(daemon.events("failing")) == 2)
        reddit.private.clear()
        until(lambda: chat.messages("r/ferries has recovered"))
        assert len(daemon.events("reloading")) == 2
        assert len(chat.messages("would report")) == 8
        assert len(chat.messages("is failing")) == 1
        print(f"The daemon's peak was {peak} MB.")
        assert peak < 250
        daemon.process.terminate()
        assert daemon.process.wait(60) == 0
