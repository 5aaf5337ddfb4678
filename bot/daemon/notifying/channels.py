"""Send text to the team's channels through Apprise, which is imported only if there is one."""

import logging
from collections.abc import Iterable
from hashlib import blake2b

from bot.config import Config
from models.errors import InputError

_TITLE = "hominem"
_LONGEST = 3500  # characters in one post, however many a channel would take


class Channel:
    """One address of `notify`. The address is a secret, so only its hash and service are shown."""

    def __init__(self, url: str, place: str) -> None:
        import apprise

        library = logging.getLogger("apprise")  # Its messages can hold the address.
        library.propagate = False
        # Without the images, no post points at Apprise's own site.
        asset = apprise.AppriseAsset(async_mode=False, image_url_mask="", image_url_logo="")
        self._apprise = apprise.Apprise(asset=asset)
        if not self._apprise.add([url.strip()]):
            raise InputError(f"{place} is not an address that Apprise knows how to send to")
        service = self._apprise[0]
        self.id = blake2b(url.strip().encode(), digest_size=8).hexdigest()
        self.name = f"{service.service_name}, {place}"
        self.room = min(int(service.body_maxlen * 0.9), _LONGEST)  # Escapes and the title add some.

    def send(self, text: str) -> bool:
        """Post plain text, and say whether the channel took it."""
        return bool(self._apprise.notify(text, _TITLE, body_format="text"))


def open_channels(config: Config, subreddits: Iterable[str]) -> dict[str, list[Channel]]:
    """List each subreddit's channels. Subreddits that share an address share the channel."""
    opened: dict[str, Channel] = {}
    channels = {}
    for name in subreddits:
        urls = config.rules(name).notify
        table = f" in [overrides.{name}]" * ("notify" in config.overrides.get(name, {}))
        for number, url in enumerate(urls, 1):
            if url not in opened:
                opened[url] = Channel(url, f"address {number} of `notify`{table}")
        channels[name] = [opened[url] for url in dict.fromkeys(urls)]
    return channels


def distinct(channels: dict[str, list[Channel]]) -> list[Channel]:
    return list(dict.fromkeys(one for some in channels.values() for one in some))
