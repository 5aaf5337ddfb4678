"""Keep counts and indexes from which the pages are made without reading every comment."""

from sqlite_utils import Database

_HOUR = "coalesce(subreddit, ''), coalesce(CAST(created / 3600 AS INTEGER), -1)"
_NEW, _OLD = (
    f"(SELECT {row}.subreddit AS subreddit, {row}.created AS created WHERE {row}.attack NOT NULL)"
    for row in ("new", "old")
)
_COUNT = f"""INSERT INTO tallies SELECT {_HOUR}, 1, created, created FROM {_NEW} WHERE true
             ON CONFLICT (subreddit, hour) DO UPDATE SET comments = comments + 1,
                 first = min(first, excluded.first), last = max(last, excluded.last);"""
_UNCOUNT = f"""UPDATE tallies SET comments = comments - 1
               WHERE (subreddit, hour) = (SELECT {_HOUR} FROM {_OLD});"""


def migrate(db: Database) -> None:
    for statement in (
        """CREATE TABLE tallies (
            subreddit TEXT, hour INTEGER,   -- '' and -1 where the archive does not say
            comments INTEGER,               -- that have a score
            first REAL, last REAL,          -- when they were posted
            PRIMARY KEY (subreddit, hour)
        ) WITHOUT ROWID""",
        f"""INSERT INTO tallies SELECT {_HOUR}, count(*), min(created), max(created)
            FROM comments WHERE attack NOT NULL GROUP BY 1, 2""",
        f"""CREATE TRIGGER tally_added AFTER INSERT ON comments WHEN new.attack NOT NULL
            BEGIN {_COUNT} END""",
        f"""CREATE TRIGGER tally_changed AFTER UPDATE OF attack, subreddit, created ON comments
            WHEN coalesce(old.attack, new.attack) NOT NULL BEGIN {_COUNT} {_UNCOUNT} END""",
        f"CREATE TRIGGER tally_removed AFTER DELETE ON comments BEGIN {_UNCOUNT} END",
        """CREATE TRIGGER tally_emptied AFTER UPDATE ON tallies WHEN new.comments = 0
           BEGIN DELETE FROM tallies WHERE subreddit = new.subreddit AND hour = new.hour; END""",
        "CREATE INDEX comments_labelled ON comments (id) WHERE label = 'attack'",
        "CREATE INDEX comments_strong ON comments (attack) WHERE attack >= 0.05",
        "CREATE INDEX comments_risky ON comments (created) WHERE risk >= 0.5",
    ):
        db.execute(statement)
