"""Text that no model may read: placeholders, and notices that give away a removal."""

import re

PLACEHOLDERS = frozenset({"[removed]", "[deleted]", "[ Removed by Reddit ]"})
BOTS = frozenset({"automoderator", "deltabot"})

_NOTICE = re.compile(
    r"^(?!>|&gt;).{0,80}\b(?:comment|submission) has been removed\b(?s:.{0,200}?)\brule\s+[1-9A-E]",
    re.IGNORECASE | re.MULTILINE,
)


def reads_like_notice(body: str) -> bool:
    """For sources that do not say who spoke as a moderator. Anyone can imitate the wording."""
    return "has been removed" in body and _NOTICE.search(body) is not None
