"""Read the files that a ConvoKit corpus has beside its utterances, which are JSON Lines."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from bot.archive.forms import documents
from bot.archive.forms.form import Form
from bot.archive.hints import Hints
from bot.archive.records import conversation_fate
from bot.archive.stream import Stream
from bot.archive.walk import Unfinished

_NAMES = re.compile(r"(conversations|speakers|users|corpus|index)\.json|info\..+\.jsonl")


def _recognises(stream: Stream) -> bool:
    named = _NAMES.fullmatch(PurePath(stream.name).name)
    has_text = re.search(rb'"(body|text)":\s*"(?!<class)', stream.head)
    return bool(named and stream.head.lstrip().startswith(b"{") and not has_text)


def _values(stream: Stream, hints: Hints) -> Iterator[object]:
    """Give the titles and outcomes of the conversations. The other files tell nothing of use."""
    if PurePath(stream.name).name != "conversations.json":
        return
    for table in documents.FORM.values(stream, hints):
        for name, about in table.items() if isinstance(table, dict) else ():
            if not isinstance(about, dict) or isinstance(about, Unfinished):
                continue
            meta = about["meta"] if isinstance(about.get("meta"), dict) else about
            if title := meta.get("title") or meta.get("op-title"):
                yield {"id": name, "title": title, "subreddit": meta.get("subreddit")}
            if meta.get("has_removed_comment") is not None:
                yield conversation_fate(name, meta["has_removed_comment"])


FORM = Form(("json",), _recognises, _values)
