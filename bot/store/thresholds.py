"""Keep each threshold that the config has set, with the weights that it was chosen for."""

from bot.store.tables import Tables


class Thresholds(Tables):
    def first_used(self, subreddit: str, key: str, threshold: float) -> str | None:
        """Name the weights that a threshold was calibrated for, or else first run with."""
        query = "SELECT min(model) FROM thresholds WHERE subreddit = ? AND key = ? AND value = ?"
        model: str | None = self._value(query, subreddit, key, threshold)
        return model

    def note_calibrated(self, subreddit: str, threshold: float, model: str) -> None:
        self._db.execute(
            "REPLACE INTO thresholds VALUES (?, 'attack_threshold', ?, ?)",
            (subreddit, threshold, model),
        )

    def note_in_use(self, subreddit: str, thresholds: dict[str, float], model: str) -> None:
        with self.transaction():
            self._db.conn.executemany(
                "INSERT OR IGNORE INTO thresholds VALUES (?, ?, ?, ?)",
                [(subreddit, key, value, model) for key, value in thresholds.items()],
            )
