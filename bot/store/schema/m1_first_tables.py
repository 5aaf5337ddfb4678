"""The tables of the first release."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """CREATE TABLE comments (
            id TEXT PRIMARY KEY, body TEXT, parent TEXT, submission TEXT, subreddit TEXT,
            author TEXT, created REAL, edited REAL, notice INTEGER, removed INTEGER,
            approved INTEGER, label TEXT,
            stored REAL,                -- when its text last came in
            look_again REAL,            -- when to ask Reddit whether it changed
            listed INTEGER DEFAULT 0,   -- seen in the comment listing, not just as a parent
            due INTEGER DEFAULT 0,      -- awaiting a decision
            decided REAL, attack REAL, risk REAL, spans TEXT, heat TEXT, action TEXT, why TEXT,
            model TEXT,                 -- the id of the weights that scored it
            mark TEXT, marked REAL      -- what a person said of it in `review`, and when
        )""",
        "CREATE INDEX comments_due ON comments (created, id) WHERE due",
        "CREATE INDEX comments_listed ON comments (subreddit, created) WHERE listed",
        "CREATE INDEX comments_to_check ON comments (look_again) WHERE look_again IS NOT NULL",
        "CREATE INDEX comments_notices ON comments (id) WHERE notice AND body IS NOT NULL",
        """CREATE TABLE reports (
            id TEXT PRIMARY KEY, subreddit TEXT, submission TEXT, exchange TEXT, action TEXT,
            reason TEXT, quote TEXT, quoted TEXT, live INTEGER, status TEXT, note TEXT, at REAL,
            attempts INTEGER, retry_at REAL
        )""",
        "CREATE INDEX reports_recent ON reports (subreddit, at) WHERE status != 'held'",
        "CREATE INDEX reports_waiting ON reports (subreddit) WHERE status = 'waiting'",
        "CREATE INDEX reports_exchange ON reports (exchange)",
        "CREATE INDEX reports_quoted ON reports (quoted)",
        """CREATE TABLE posts (
            id TEXT PRIMARY KEY, title TEXT, subreddit TEXT, author TEXT,
            controversy REAL, reasonableness REAL, look_again REAL
        )""",
        """CREATE TABLE subreddits (
            name TEXT PRIMARY KEY, live INTEGER, first_start REAL, polled REAL, following INTEGER,
            log_read REAL, weights TEXT
        )""",
        "CREATE TABLE gaps (subreddit TEXT, since REAL, until REAL)",
        """CREATE TABLE moderation (
            id TEXT PRIMARY KEY, comment TEXT, at REAL, removes INTEGER, by_person INTEGER,
            rules TEXT
        )""",
        "CREATE TABLE corrections (body TEXT PRIMARY KEY, attack INTEGER, at REAL)",
        """CREATE TABLE thresholds (
            subreddit TEXT, key TEXT, value REAL, model TEXT, PRIMARY KEY (subreddit, key, value)
        )""",
    ):
        db.execute(statement)
