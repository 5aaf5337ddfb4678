"""Store each message for its channels, and send what is waiting without ever waiting for them."""

import time
from collections.abc import Callable
from itertools import accumulate
from threading import Thread
from typing import NamedTuple

import structlog

from bot.config import Config, Topic
from bot.daemon import retries
from bot.daemon.notifying.channels import Channel, distinct
from bot.report import Message
from bot.store import Store

_BETWEEN = "\n\n"
log = structlog.get_logger()


class News(NamedTuple):
    """Something to tell. Its `kind` and `subject` are noted, so that it is told only once."""

    topic: Topic
    kind: str
    subject: str
    text: str
    quoted: str | None = None  # the comment that it quotes
    quote: str | None = None


class _Post(Thread):
    """Sends some messages as one post, in a thread that holds up neither the bot nor its exit."""

    def __init__(self, channel: Channel, messages: list[Message]) -> None:
        super().__init__(daemon=True)
        self.channel, self.messages, self.landed = channel, messages, False

    def run(self) -> None:
        self.landed = self.channel.send(_BETWEEN.join(one.text for one in self.messages))


class Outbox:
    def __init__(
        self,
        store: Store,
        config: Config,
        channels: dict[str, list[Channel]],
        now: Callable[[], float],
    ) -> None:
        self.store = store
        self._config = config
        self._channels = channels
        self._now = now
        self._posts: dict[Channel, _Post] = {}

    def put(self, subreddit: str, news: News) -> None:
        """Store a message for each of the subreddit's channels, unless its topic is off."""
        is_off = news.topic in self._config.rules(subreddit).notify_off
        with self.store.transaction():
            self.store.messages.note_told(subreddit, news.kind, news.subject, self._now())
            for channel in () if is_off else self._channels[subreddit]:
                self.store.messages.add(
                    Message(
                        channel=channel.id,
                        subreddit=subreddit,
                        topic=news.topic,
                        text=news.text,
                        quote=news.quote,
                        quoted=news.quoted,
                        at=self._now(),
                    )
                )

    def follow_config(self) -> None:
        """Pass what waits for an address that was taken out to one that is new, or drop it."""
        messages = self.store.messages
        with self.store.transaction():
            for subreddit, channels in self._channels.items():
                ids, known = [one.id for one in channels], messages.told(subreddit, "channel")
                messages.redirect(subreddit, ids, next((i for i in ids if i not in known), None))
                messages.forget_told(subreddit, "channel", known.keys())
                for one in ids:
                    messages.note_told(subreddit, "channel", one, self._now())

    def send(self, *, at_once: bool = False) -> None:
        """Start a post to each free channel that has messages due, or `at_once` any messages."""
        self.collect()
        for channel in distinct(self._channels):
            if channel not in self._posts and (messages := self._next(channel, at_once)):
                self._posts[channel] = _Post(channel, messages)
                self._posts[channel].start()

    def collect(self, patience: float = 0) -> None:
        """Note how the finished posts went, after waiting up to `patience` seconds for them."""
        deadline = time.monotonic() + patience
        for channel, post in list(self._posts.items()):
            post.join(max(0, deadline - time.monotonic()))
            if post.is_alive():
                continue
            if post.landed:
                self.store.messages.remove(post.messages)
            write, event = (log.info, "sent") if post.landed else (log.warning, "not_sent")
            write(f"messages_{event}", channel=channel.name, messages=len(post.messages))
            del self._posts[channel]

    def _next(self, channel: Channel, at_once: bool) -> list[Message]:
        """Gather as many messages as fit one post, once the first has waited out any failure."""
        waiting, now = self.store.messages.waiting(channel.id), self._now()
        if not (waiting and (at_once or retries.due(waiting[:1], now))):
            return []
        lengths = accumulate(len(one.text) + len(_BETWEEN) for one in waiting)
        fitting = max(1, sum(length <= channel.room for length in lengths))
        poll, note = self._config.poll_seconds, self.store.messages.note_attempt
        with self.store.transaction():
            return [retries.begin(one, now, poll, note) for one in waiting[:fitting]]
