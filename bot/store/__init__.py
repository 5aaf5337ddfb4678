"""The state database. All SQL is in this package."""

from bot.store.state import Store

__all__ = ["Store"]
