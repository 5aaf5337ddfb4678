"""An archive in a store of the daemon's own kind, so that it can be read in time order."""

import sqlite3
from collections.abc import Iterable

from msgspec.structs import astuple

from bot.comment import Comment
from bot.store.schema import migrations
from bot.store.state import _REPLACE_FIELDS, Store, _columns, _slots


class Spool(Store):
    @classmethod
    def temporary(cls) -> "Spool":
        """On disk, nameless, and gone when the process ends in whatever way."""
        store = cls(sqlite3.connect(""))
        migrations.apply(store._db)
        return store

    def spool(self, comments: Iterable[Comment]) -> None:
        """Add an archive. Of repeats, the last edit with text wins, whatever their order."""
        rank = """({0}.body NOT IN ('[removed]', '[deleted]'), {0}.edited, NOT {0}.removed,
                   {0}.author IS NOT NULL, {0}.parent IS NOT NULL, {0}.created IS NOT NULL,
                   {0}.body)"""
        with self.transaction():
            self._db.conn.executemany(
                f"""INSERT INTO comments ({_columns(Comment)}, due) VALUES ({_slots(Comment)}, 1)
                    ON CONFLICT (id) DO UPDATE SET {_REPLACE_FIELDS}
                    WHERE {rank.format("excluded")} > {rank.format("comments")}""",
                map(astuple, comments),
            )
