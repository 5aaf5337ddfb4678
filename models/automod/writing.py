"""Write patterns as AutoModerator rules that only report, and that a moderator can prune."""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby
from math import sqrt
from typing import NamedTuple

import yaml

from models.automod.patterns import ANY_WORD, FRAMES, HEARSAY, SHORT, WORD_END, WORD_START, Pattern
from models.errors import InputError
from models.typology import ATTACK_TYPES, GRAVE_TYPES, OTHER

LARGEST = 60_000  # bytes; the team's other rules share the page
_GUIDE = (
    "Paste all of this at the end of your subreddit's wiki page config/automoderator. These rules"
    " only report, and they skip quoted lines. They have not been run on Reddit.",
    "To prune them, delete a rule, a line, or one choice together with its |. Parts such as"
    " (?=[a-f]) only save time, (?! at) means that the next word is not 'at', and (?! \\w) means"
    " that the clause ends there.",
)
# Each rule takes time, so a kind joins a broader one unless the two break different rules.
_BROADER = {
    **dict.fromkeys(("ignorance", "illiteracy_insult", "did_not_read"), "stupidity"),
    **dict.fromkeys(("trolling", "bot_or_shill"), "lying"),
    **{kind: kind for kind in (*GRAVE_TYPES, "idiot_insult", "stupidity", "lying")},
}
_NOT_FAR_FROM_THE_END = r"(?!.{999})"  # spares a long comment the search, whatever is checked first
_WRITTEN_AS = {"a": "4@", "e": "3", "i": "1!", "l": "1", "o": "0", "s": "5$", "t": "7"}
_BETWEEN_LETTERS = r"[\s_*/.-]{0,3}"


class Team(NamedTuple):
    """What a team's config adds to the rules."""

    remark: Callable[[str | None], str]  # after the quote, for a kind; None for listed words
    rule_for: Callable[[str], str | None]  # the subreddit's rule that a kind breaks
    listed: Sequence[str] = ()  # words that are always reported
    users: Collection[str] = ()  # who are never reported
    submissions: Collection[str] = ()  # in which nothing is reported
    flairs: Collection[str] = ()  # of more such submissions


def write_rules(patterns: Sequence[Pattern], team: Team, about: str) -> str:
    """Give the text to paste, with a rule for each kind of attack. The gravest come first."""
    groups = defaultdict(list)
    for pattern in _needed(patterns):
        broader = _BROADER.get(pattern.kind, OTHER)
        alike = team.rule_for(broader) == team.rule_for(pattern.kind)
        groups[broader if alike else pattern.kind, pattern.short].append(pattern)
    rules = [_comment(about, *_GUIDE)]
    if team.listed:
        lines = [_item(_disguised(phrase), "") for phrase in team.listed]
        rules.append(_rule("the words in always_report", lines, team.remark(None), team))
    for kind, short in sorted(groups, key=lambda key: (key[0] not in GRAVE_TYPES, key)):
        heading = (ATTACK_TYPES[kind] or "other attacks") + ", in a short comment" * short
        rules.append(
            _rule(heading, _lines(groups[kind, short], short), team.remark(kind), team, short)
        )
    page = "".join(f"---\n{rule}\n" for rule in rules) + "---\n"
    if (size := len(page.encode())) > LARGEST:
        raise InputError(
            f"the rules would take {size:,} bytes, and the limit is {LARGEST:,}: ask for fewer"
            " reports, or shorten always_report or ignore_users"
        )
    return page


def _needed(patterns: Sequence[Pattern]) -> Iterator[Pattern]:
    """Leave out each pattern that a later, broader one covers."""
    for at, pattern in enumerate(patterns):
        if not any(broader.covers(pattern) for broader in patterns[at + 1 :]):
            yield pattern


def _rule(heading: str, lines: Iterable[str], remark: str, team: Team, short: bool = False) -> str:
    settings: dict[str, object] = {"ignore_blockquotes": True}
    if short:
        settings |= {"body_shorter_than": SHORT, "~body#2 (regex, includes)": [HEARSAY]}
    if team.users:
        settings["author"] = {"~name (full-exact)": sorted(team.users)}
    ignored = {"~id": team.submissions, "~flair_text (full-exact)": team.flairs}
    if any(ignored.values()):
        settings["parent_submission"] = {key: sorted(its) for key, its in ignored.items() if its}
    settings |= {"action": "report", "action_reason": f'"{{{{match}}}}" - {remark}'}
    rest = yaml.safe_dump(settings, sort_keys=False, width=sys.maxsize)
    opening = [f"# hominem: {heading}", "type: comment", "body (regex, includes):"]
    return "\n".join([*opening, *lines, rest.rstrip()])


def _lines(patterns: Sequence[Pattern], short: bool) -> Iterator[str]:
    start = WORD_START + _NOT_FAR_FROM_THE_END * short
    for name, frame in FRAMES.items():
        if phrases := sorted(_phrase(one) for one in patterns if one.frame == name):
            yield _item(f"{start}{frame.regex}(?:{_any_of(phrases)}){WORD_END}", frame.about)


def _item(regex: str, about: str) -> str:
    quoted = yaml.safe_dump(regex, default_style="'", width=sys.maxsize).rstrip()
    return f"  # {about}\n" * bool(about) + f"  - {quoted}"


def _phrase(pattern: Pattern) -> str:
    if ANY_WORD in pattern.unless:
        unless = r"(?! \w)"
    else:
        unless = "".join(rf"(?! {word}\b)" for word in pattern.unless)
    return (pattern.words + unless).replace("'", r"\W?")


def _any_of(phrases: Sequence[str]) -> str:
    """Join sorted phrases so that the search passes over most of them, by their first letters."""
    runs: list[list[str]] = [[]]
    for _, alike in groupby(phrases, key=lambda phrase: phrase[0]):
        if len(runs[-1]) >= 1.5 * sqrt(len(phrases)):
            runs.append([])
        runs[-1] += alike
    if len(runs) < 3:
        return "|".join(phrases)
    return "|".join(f"(?=[{run[0][0]}-{run[-1][0]}])(?:{'|'.join(run)})" for run in runs)


def _disguised(phrase: str) -> str:
    """Match whole words that may be spaced out, or have look-alike digits or stars for letters."""
    letters = re.sub(r"[\s-]", "", phrase.lower())

    def spelt(at: int, letter: str) -> str:
        if letter in "'’":
            return r"\W?"
        if not letter.isascii():  # Some builds of Python 2 cannot have an emoji in a class.
            return letter
        others = _WRITTEN_AS.get(letter, "") + "*" * (0 < at < len(letters) - 1)
        return f"[{letter}{others}]" if others and letter.isalpha() else re.escape(letter)

    regex = _BETWEEN_LETTERS.join(spelt(*one) for one in enumerate(letters))
    return r"(?<![\w'])" * letters[0].isalnum() + regex + r"(?!\w)" * letters[-1].isalnum()


def _comment(*paragraphs: str) -> str:
    wrapped = (
        textwrap.fill(one, 98, initial_indent="# ", subsequent_indent="# ") for one in paragraphs
    )
    return "\n#\n".join(wrapped)
