"""Recognise moderators' removal notices, and read the rules that they cite."""

import re

_NOTICE = re.compile(
    r"^(?!>|&gt;).{0,80}\b(?:comment|submission) has been removed\b(?s:.{0,200}?)\brule\s+[1-9A-E]",
    re.IGNORECASE | re.MULTILINE,
)
_REMOVED = re.compile(
    r"(?im)^(?!>|&gt;).*?\b(?<!their )(?<!that )(?<!other )(?<!parent )"  # someone else's
    r"(?:comment (?:has been|was) removed|removed your comment)\b"
)
_RULES = re.compile(r"(?i)\b(comment )?rules?[ *:#]*(\d\d?(?:(?:,|,? and| ?&|/) ?\d\d?)*)\b")


def reads_like_notice(body: str) -> bool:
    """For sources that do not say who spoke as a moderator. Anyone can imitate the wording."""
    return "has been removed" in body and _NOTICE.search(body) is not None


def cited_rules(body: str) -> list[int] | None:
    """The rules that a moderator's notice removes a comment under. None if it is no such notice.

    The first mention counts, and any rule that is set out in full. The rest is advice.
    """
    if not (removal := _REMOVED.search(body)):
        return None
    mentions = _RULES.findall(body, removal.end()) or _RULES.findall(body, removal.start())
    cited = [numbers for at, (in_full, numbers) in enumerate(mentions) if at == 0 or in_full]
    return sorted(set(map(int, re.findall(r"\d+", " ".join(cited)))))
