"""Recognise moderators' removal notices and reasons, and read the rules that they cite."""

import re
from collections.abc import Iterable, Sequence

_UNQUOTED = r"^(?!>|&gt;)"
_WAS_REMOVED = r"(?:has been|was|is|has now been) (?:\w+ly )?removed\b"
_OPENS_WITH_REMOVED = r"^[#*_\[ ]*(?:comment )?removed[*_\] ]*"
_NOTICE = re.compile(
    rf"(?im)(?:{_UNQUOTED}.{{0,80}}\b(?:(?:comment|submission) has been (?:\w+ly )?removed\b"
    rf"|your comment {_WAS_REMOVED})(?s:.{{0,200}}?)|\A{_OPENS_WITH_REMOVED}.{{0,30}})"
    r"\brule\s+[1-9A-E]"
)
_REMOVED = re.compile(
    rf"(?im)(?:{_UNQUOTED}.*?\b(?:"
    r"(?<!their )(?<!that )(?<!other )(?<!parent )"  # That would be someone else's.
    rf"(?:comment|reply) {_WAS_REMOVED}"
    rf"|(?:your|this) (?:comment|reply)\b.{{0,150}}?\b(?:it|and)(?: \w+)? {_WAS_REMOVED}"
    r"|removed (?:your|this) (?:comment|reply)\b"
    rf")|{_OPENS_WITH_REMOVED}(?=$|[-–—:.,(]|(?:for|under|per|as|due|because|rules?|r\d)\b))"
    r"(?! (?:in error|by mistake|by accident))"
)
_RULE = r"\b(?:rules?[ *:#]*|r)"
_NUMBERS = rf"\d\d?(?:(?:,|,? and| ?&| ?/| ?\+) ?(?:{_RULE})?\d\d?)*\b"
# Its first group holds the words, if any, that make a mention a charge rather than advice.
_MENTION = re.compile(
    r"(?im)(\n(?:[-*#>\[ ]|&gt;){0,12}|\bcomment "
    r"|\b(?:removed\b[^.\n]{0,40}?|(?:breaks|broke|violates|violated) |also for )[*\[]*)?"
    rf"{_RULE}({_NUMBERS})"
)
_OPENS_WITH_NUMBER = re.compile(r"[#(\[ ]*(\d\d?)(?:$| *[-–—.:)\]|](?!\d))")


def reads_like_notice(body: str) -> bool:
    """Guess from its wording that a comment is a notice, for sources that do not mark notices."""
    return "emoved" in body and _NOTICE.search(body) is not None


def cited_rules(body: str) -> list[int] | None:
    """List the rules that a moderator's notice removes a comment under, or None if it does not.

    The first mention counts, and so does any later one that is set out or charged in the same way.
    """
    if not (removal := _REMOVED.search(body)):
        return None
    mentions = _MENTION.findall(body, removal.end()) or _MENTION.findall(body, removal.start())
    return _numbers(cited for at, (charge, cited) in enumerate(mentions) if at == 0 or charge)


def reason_rules(title: str, names: Sequence[Sequence[str]] = ()) -> list[int]:
    """List the rules that the title of a removal reason stands for.

    `names` holds the names of each of the subreddit's rules, in their order, for a title that
    gives no number.
    """
    if numbered := _OPENS_WITH_NUMBER.match(title):
        return [int(numbered[1])]
    if mentions := _MENTION.findall(title):
        return _numbers(cited for _, cited in mentions)
    for place, of_rule in enumerate(names, 1):
        if any(_same_words(title, name) for name in of_rule):
            return reason_rules(of_rule[0]) or [place]
    return []


def _numbers(cited: Iterable[str]) -> list[int]:
    return sorted(set(map(int, re.findall(r"\d+", " ".join(cited)))))


def _same_words(title: str, name: str) -> bool:
    """Say whether two names agree in all but case, punctuation and any numbering."""
    ours, theirs = (
        [word for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in ("rule", "r")]
        for text in (title, name)
    )
    return bool(ours) and ours == theirs
