"""Say which comments a model may read, in training and serving alike."""

PLACEHOLDERS = frozenset({"[removed]", "[deleted]", "[ Removed by Reddit ]", "[unavailable]"})
BOTS = frozenset({
    "automoderator", "deltabot", "changemyview-modteam", "remindmebot", "wikitextbot",
    "wikisummarizerbot", "sneakpeekbot", "amputatorbot", "repostsleuthbot", "savevideo",
    "totesmessenger", "haikusbot", "sokkahaikubot", "converter-bot", "helperbot_",
    "b0trank", "whynotcollegeboard", "autotldr", "imguralbumbot", "youtubefactsbot",
})  # fmt: skip


def is_bot(name: str) -> bool:
    """Say whether an account is a well-known bot. Anyone can choose a name that ends in Bot."""
    return name.lower() in BOTS


def unreadable(body: str | None, author: str | None, *, notice: bool) -> str | None:
    """Say why no model may read a comment. A notice would give away a removal."""
    if body is None or body in PLACEHOLDERS:
        return "deleted" if body == "[deleted]" else "removed"
    if notice:
        return "moderator_notice"
    return "bot" if is_bot(author or "") else None
