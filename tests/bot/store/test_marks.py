"""Marks and tallies as the database keeps them, through edits, expiry and the upgrade."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from bot.config import Config
from bot.feedback.track_record import load_cases, load_lessons, load_typed
from bot.store import Store
from bot.store.spooling.spool import Spool
from tests.process import rows
from tests.texts import ATTACK, CALM


def test_the_first_releases_marks_survive(tmp_path):
    """They have no name, and one on a text that was edited since is still not learnt from."""
    with closing(sqlite3.connect(tmp_path / "hominem.db")) as old:
        old.executescript(Path(__file__).with_name("first_release.sql").read_text())
        old.executescript(
            """UPDATE comments SET mark = 'attack', marked = 1, edited = 2 WHERE id = 'turn2';
               INSERT INTO corrections VALUES ('That was dumb of me. ', 1, 1760000999)"""
        )
    before = rows(tmp_path, "SELECT id, mark, marked FROM comments WHERE mark NOT NULL")
    store = Store.open(tmp_path / "hominem.db")
    after = [(name, one.mark, one.at) for name, [one] in store.marks.on_comments().items()]
    assert sorted(after) == sorted(before)
    assert [case.disputed for case in load_typed(store).values()] == [False, True]
    lessons = {lesson.text: lesson.is_attack for lesson in load_lessons(store, Config())}
    assert (lessons["The tide turns at noon."], lessons["Go and boil your head."]) == (False, True)
    assert not {"That was dumb of me.", store.comments.get(["turn2"])["turn2"].body} & set(lessons)


def test_a_mark_is_on_the_words_that_were_marked(bot, reddit):
    """It still settles its report after an edit, but it does not dismiss a report of the edit."""
    bot.start(dry_run=True)
    softened, worsened = reddit.post(ATTACK), reddit.post(CALM)
    bot.poll()
    bot.store.marks.mark_comment(softened, "attack", bot.now + 1)
    bot.store.marks.mark_comment(worsened, "fine", bot.now + 1)
    reddit.edit(softened, CALM)
    reddit.edit(worsened, ATTACK)
    bot.poll()
    cases = load_cases(bot.store, bot.config)
    assert (cases[softened].outcome, cases[worsened].outcome) == ("upheld", "unknown")
    assert load_lessons(bot.store, bot.config) == []


def test_marks_and_their_names_go_with_the_comment(bot, reddit):
    """A disputed comment keeps its text for 30 days, as does a marked but unscored turn."""
    bot.start(dry_run=True)
    parent = reddit.post("An earlier turn.", listed=False)
    disputed = reddit.post(CALM, parent=parent)
    bot.poll()
    marks = bot.store.marks
    marks.mark_comment(parent, "attack", bot.now, "mod_ann")
    marks.mark_comment(disputed, "attack", bot.now, "mod_ann")
    marks.mark_comment(disputed, "fine", bot.now, "mod_bob")
    marks.mark_text("Typed.", True, bot.now, "mod_ann")
    marks.mark_text("typed. ", False, bot.now, "mod_bob")
    bot.days_pass(29)
    assert bot.on_disk(CALM)
    assert load_lessons(bot.store, bot.config) == [("An earlier turn.", True, "post")]
    bot.days_pass(2)
    assert not bot.on_disk("mod_ann") and not bot.on_disk("mod_bob")


@given(
    st.lists(
        st.tuples(
            st.integers(0, 4),
            st.sampled_from([None, "a", "b"]),
            st.sampled_from([None, 0.0, 10.0, 3_600.0]),
            st.sampled_from([None, 0.5, "delete"]),
        )
    )
)
def test_the_tallies_count_the_scored_comments(steps):
    """They do so after any run of additions, changes and deletions."""
    store = Spool()
    for name, subreddit, created, attack in steps:
        store._db.execute(
            """INSERT INTO comments (id, subreddit, created, attack) VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT (id) DO UPDATE SET subreddit = ?2, created = ?3, attack = ?4""",
            (name, subreddit, created, attack),
        )
        store._db.execute("DELETE FROM comments WHERE attack = 'delete'")
    counted = store._db.execute(
        """SELECT subreddit, count(*) FROM comments WHERE attack NOT NULL
           GROUP BY subreddit, CAST(created / 3600 AS INTEGER)"""
    )
    tallied = [(tally.subreddit, tally.comments) for tally in store.overview.tallies()]
    assert sorted(tallied, key=str) == sorted(counted, key=str)
