"""What the database keeps, for how long, and which files it opens."""

import sqlite3
from contextlib import closing

import pytest

from bot.comment import DAY
from bot.store import Store
from models.errors import InputError
from tests.process import damage, rows
from tests.texts import ATTACK, CALM, HEATED, INSULT


def test_text_goes_after_three_days_or_thirty_if_flagged(bot, reddit):
    """Old text is really gone from the file, though Reddit still lists it."""
    bot.start()
    reddit.post(CALM, author="quiet_name")
    reddit.post(ATTACK, author="loud_name")
    bot.poll()
    bot.days_pass(2)
    assert bot.on_disk(CALM)
    bot.days_pass(2)
    bot.poll()
    assert [bot.on_disk(text) for text in (CALM, "quiet_name", ATTACK)] == [False, False, True]
    bot.days_pass(27)
    assert not bot.on_disk(INSULT)
    assert rows(bot.folder, "SELECT id FROM comments UNION SELECT id FROM reports") == []


@pytest.mark.parametrize(
    ("act", "gone"),
    [
        (lambda reddit, name: reddit.delete(name), [INSULT, "loud_name"]),
        (lambda reddit, name: reddit.comments[name].update(author="[deleted]"), ["loud_name"]),
        (lambda reddit, name: reddit.edit(name, "Overwritten."), [INSULT]),
        (lambda reddit, name: reddit.comments.pop(name), [INSULT, "loud_name"]),
    ],
)
def test_what_authors_delete_goes_within_a_day(bot, reddit, act, gone):
    """A deleted comment, account or phrase goes from the reason and the spans too."""
    bot.start()
    name = reddit.post(ATTACK, author="loud_name")
    bot.poll()
    bot.days_pass(5)
    assert all(bot.on_disk(text) for text in gone)
    reddit.listings["changemyview"].clear()
    act(reddit, name)
    bot.days_pass(1)
    assert not any(bot.on_disk(text) for text in gone)
    assert bot.reports() == {name: "sent"}


def test_a_warning_forgets_the_words_of_a_deleted_earlier_turn(bot, reddit):
    """Deleted words go from the reason of a warning on another comment."""
    bot.start(early_warnings=True, warning_threshold=0.05, attack_threshold=1)
    first = reddit.post(HEATED[0], author="ann")
    reddit.post("No.", author="ann", parent=reddit.post("Yes.", parent=first, author="bob"))
    bot.poll()
    quote = reddit.reports[0][1].split('"')[1]
    bot.days_pass(5)
    assert quote in HEATED[0]
    reddit.delete(first)
    bot.days_pass(1)
    assert not bot.on_disk(quote)


def test_the_file_levels_off(bot, reddit):
    """The sixth month needs no more room than the third."""
    bot.start(dry_run=True)
    sizes = []
    for _ in range(18):
        for body in [CALM] * 95 + [ATTACK] * 5:
            reddit.post(body)
        bot.poll()
        bot.now += 10 * DAY + 1
        bot.jobs.expire()
        sizes.append((bot.folder / "hominem.db").stat().st_size)
    assert max(sizes[9:]) <= max(sizes[:9])


def test_a_full_disk_loses_nothing(bot, reddit):
    """No report goes out unrecorded, and all is caught up once there is room."""
    bot.start()
    first = reddit.post(ATTACK)
    bot.poll()
    bot.store._db.execute("PRAGMA max_page_count = 1")  # no smaller than it is
    backlog = [reddit.post(CALM * 9) for _ in range(80)] + [reddit.post(ATTACK)]
    with pytest.raises(sqlite3.OperationalError, match="full"):
        bot.poll()
    bot.jobs.send()
    assert reddit.reported() == list(bot.whys()) == [first]
    bot.store._db.execute("PRAGMA max_page_count = 100000")
    bot.poll()
    assert bot.whys().keys() == {first, *backlog}
    assert reddit.reported() == [first, backlog[-1]]


def test_only_its_owner_can_read_a_new_database(tmp_path):
    """A new database is private whatever the umask."""
    Store.open(tmp_path / "new.db")
    assert (tmp_path / "new.db").stat().st_mode & 0o777 == 0o600


def test_files_that_are_not_ours_are_refused_untouched(tmp_path):
    """Another program's database, a newer hominem's and a text file are all refused."""
    Store.open(tmp_path / "newer.db")
    for name, statement in {
        "other.db": "CREATE TABLE notes (text)",
        "newer.db": "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('hominem', 'x')",
    }.items():
        with closing(sqlite3.connect(tmp_path / name, isolation_level=None)) as connection:
            connection.execute(statement)
    (tmp_path / "text.db").write_text("some notes\n" * 99)
    for name, cause in (
        ("other", "another program"),
        ("newer", "newer"),
        ("text", "not a database"),
    ):
        path = tmp_path / f"{name}.db"
        before = path.read_bytes()
        with pytest.raises(InputError, match=cause):
            Store.open(path)
        assert path.read_bytes() == before


def test_a_damaged_database_is_named_by_every_command(bot, reddit):
    """None of them ends in a traceback or says that all is well."""
    bot.start()
    name = reddit.post(ATTACK)
    bot.poll()
    damage(bot.folder)
    link = f"https://www.reddit.com/comments/post/_/{name}/"
    for command in (["status"], ["calibrate", "--per-day", 9], ["check", link]):
        with pytest.raises(InputError, match=r"hominem\.db is damaged"):
            bot.command(*command)
    doctor = bot.command("doctor")
    assert (doctor.exit_code, "is damaged" in doctor.stdout) == (1, True)


@pytest.mark.parametrize("by", ["mode", "header"])
def test_doctor_fails_a_read_only_database(bot, by):
    """It does so even for root, who could write to it. The header makes SQLite itself refuse."""
    bot.start()
    path = bot.folder / "hominem.db"
    if by == "mode":
        path.chmod(0o400)
    else:
        content = path.read_bytes()
        path.write_bytes(content[:18] + b"\3" + content[19:])
    doctor = bot.command("doctor")
    assert (doctor.exit_code, "is read-only" in doctor.stdout) == (1, True)
