"""`hominem invite` and `hominem revoke`: give out the moderators' personal links, and end them."""

import re
import time
from datetime import UTC, datetime
from pathlib import Path

from bot.config import Config
from bot.review.access import Address
from bot.store import Store
from models.errors import InputError

_NAME = re.compile(r"(?:/?u/)?([\w.-]{1,30})")


def invite(config: Config, typed: str, url: str) -> str:
    """Issue a link, and say what to do with it."""
    address, name = Address(url), _name(typed)
    with Store.existing(Path(config.database)) as store:
        earlier = " Their earlier link no longer works." if name in store.links.issued() else ""
        link = address.link(store.links.issue(name, time.time()))
    return f"{link}\nSend this to {name} alone. It cannot be shown again.{earlier}"


def invited(config: Config) -> str:
    """Say who has a link."""
    with Store.existing(Path(config.database)) as store:
        holders = store.links.issued()
    lines = [
        f"{name}  since {datetime.fromtimestamp(issued, UTC):%Y-%m-%d}"
        for name, issued in holders.items()
    ]
    return "\n".join(lines) or "Nobody has a link. `hominem invite NAME` issues one."


def revoke(config: Config, typed: str) -> str:
    """End a link, and say so."""
    name = _name(typed)
    with Store.existing(Path(config.database)) as store:
        if name not in store.links.issued():
            raise InputError(f"{name} has no link: `hominem invite` lists those who have")
        store.links.revoke(name)
    return f"The link of {name} no longer works. Their marks stay."


def _name(typed: str) -> str:
    """Spell a name in lower case, so that one person cannot become two."""
    match = _NAME.fullmatch(typed.strip().lower())
    if not match:
        raise InputError(f"{typed!r} is not a name: use up to 30 letters, digits, _, - and .")
    return match[1]
