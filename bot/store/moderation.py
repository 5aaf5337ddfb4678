"""Keep the removals and approvals that moderators made on Reddit."""

from collections.abc import Iterable

from msgspec.structs import astuple

from bot.moderation import ModAction
from bot.store.tables import Tables, columns, slots


class Moderation(Tables):
    def add_actions(self, actions: Iterable[ModAction]) -> None:
        with self.transaction():
            self._db.conn.executemany(
                f"REPLACE INTO moderation ({columns(ModAction)}) VALUES ({slots(ModAction)})",
                map(astuple, actions),
            )

    def add_if_new(self, action: ModAction) -> None:
        self._db.execute(
            f"INSERT OR IGNORE INTO moderation ({columns(ModAction)}) VALUES ({slots(ModAction)})",
            astuple(action),
        )

    def actions_on(self, comment: str) -> list[ModAction]:
        return self._select(ModAction, "moderation WHERE comment = ? ORDER BY rowid", comment)

    def actions(self) -> list[ModAction]:
        """List them all, in the order in which they were stored."""
        return self._select(ModAction, "moderation ORDER BY rowid")
