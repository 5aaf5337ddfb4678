"""Keep the bot's state in a database. All SQL is in this package."""

from bot.store.database import Store

__all__ = ["Store"]
