"""Keep the moderators' personal links to `hominem review`, each only as a hash."""

import secrets
from hashlib import sha256

from bot.store.tables import Tables


class Links(Tables):
    def issue(self, moderator: str, now: float) -> str:
        """Make the secret of a new link, which replaces any that the moderator had."""
        secret = new_secret()
        self._db.execute("REPLACE INTO links VALUES (?, ?, ?)", (moderator, _digest(secret), now))
        return secret

    def revoke(self, moderator: str) -> None:
        """End a moderator's link. Their marks stay."""
        self._db.execute("DELETE FROM links WHERE moderator = ?", (moderator,))

    def holder(self, secret: str) -> str | None:
        """Name the moderator whose link has this secret."""
        names = self._column("SELECT moderator FROM links WHERE digest = ?", _digest(secret))
        return names[0] if names else None

    def issued(self) -> dict[str, float]:
        """Say who has a link, and since when."""
        return dict(self._db.execute("SELECT moderator, issued FROM links ORDER BY moderator"))


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def _digest(secret: str) -> str:
    """Hash a secret. It is 192 random bits, so the hash needs neither salt nor slowness."""
    return sha256(secret.encode()).hexdigest()
