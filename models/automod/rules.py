"""Read AutoModerator's rules, and apply them to comments as its published source of 2017 does."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import yaml

from models.errors import InputError
from models.text.own_words import unescaped

LARGEST_PAGE = 1_048_576  # bytes; Reddit's wiki holds a quarter of that by default
_ACTIONS = ("report", "filter", "remove", "spam")
_POSTS = ("text", "link", "crosspost", "poll", "gallery")
_KNOWN = {
    "action": (None, "approve", *_ACTIONS),
    "type": (None, "any", "comment", "submission", *(f"{kind} submission" for kind in _POSTS)),
}
_WAYS = {
    "includes-word": r"(?:^|\W|\b)({})(?:$|\W|\b)",
    "includes": "({})",
    "starts-with": "^({})",
    "ends-with": "({})$",
    "full-exact": "^({})$",
    "full-text": r"^\W*({})\W*$",
}
_SEARCH = re.compile(r"(~?)([\w+]+)(?:#\w+)?\s*(?:\((.*)\))?")
_POSTS_ONLY = {
    "title", "domain", "url", "flair_text", "flair_css_class", "flair_template_id", "media_author",
    "media_author_url", "media_title", "media_description", "crosspost_id", "crosspost_title",
    "standard", "is_gallery", "is_poll", "poll_option_text",
}  # fmt: skip
_NO_CHECK = re.compile(
    r"type|priority|ignore_blockquotes|moderators_exempt|action(_reason)?|report_reason|set_\w+"
    r"|overwrite_flair|comment(_locked|_stickied)?|(modmail|message)(_subject)?"
)
_PLACEHOLDER = re.compile(r"\{\{match(?:-[a-z_+#\d]+?)??(?:-(\d+))?\}\}")
_ENDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)


class Item(NamedTuple):
    """What a rule can ask about a comment."""

    body: str
    author: str | None = None
    top_level: bool = False
    edited: bool = False
    submission: str | None = None


class Finding(NamedTuple):
    """What the first rule that matches a comment would do."""

    action: str
    reason: str
    words: str  # that it matched, if it searches the text


Check = Callable[[Item], object]


class Rule(NamedTuple):
    action: str
    reason: str
    priority: float
    skips_quotes: bool
    searches: Sequence[Callable[[Item], re.Match[str] | None]]  # for words in the text
    checks: list[Check]

    def apply(self, item: Item) -> Finding | None:
        if not all(check(item) for check in self.checks):
            return None
        matches = [match for search in self.searches if (match := search(item))]
        if len(matches) < len(self.searches):
            return None
        groups = dict(enumerate(matches[0].groups(""), 1)) if matches else {}
        reason = _PLACEHOLDER.sub(lambda it: groups.get(int(it[1] or 1), ""), self.reason)
        return Finding(self.action, reason, groups.get(1, ""))


class Ruleset:
    """The rules of a page that report or remove comments, and what of them cannot be applied."""

    def __init__(self, page: str | bytes) -> None:
        self.rules: list[Rule] = []
        self.unapplied: list[str] = []
        self.checked: set[str] = set()  # the keys and groups, such as `author`, of the checks
        for line, table in _documents(page):
            if faulty := [key for key, known in _KNOWN.items() if table.get(key) not in known]:
                self.unapplied.append(
                    f"Line {line}: its `{faulty[0]}` is unknown. The rule is left out."
                )
            elif _concerns_comments(table):
                self._add(line, table)
        self.rules.sort(key=lambda rule: (rule.action == "report", -rule.priority))

    def apply(self, item: Item) -> Finding | None:
        """Give the first finding. Removals come before reports, as on Reddit."""
        whole = item._replace(body=unescaped(item.body))
        own = item._replace(body=unquoted(item.body))
        findings = (rule.apply(own if rule.skips_quotes else whole) for rule in self.rules)
        return next(filter(None, findings), None)

    def _add(self, line: int, table: dict[str, Any]) -> None:
        """Keep a rule without the checks that cannot be applied, if it still looks for words."""
        searches, checks, lost, loses_words = [], [], [], False
        for key, value in _flattened(table):
            if _NO_CHECK.fullmatch(key.rpartition(": ")[2]):
                continue
            seeks_words = "body" in _fields(key) and not key.startswith("~")
            try:
                if seeks_words:
                    searches.append(partial(_search_body, _compiled(key, value)))
                else:
                    checks.append(_check(key, value))
                    self.checked.add(key.partition(":")[0])
            except ValueError as error:
                lost.append(f"`{key}` ({error})")
                loses_words |= seeks_words
        kept = not lost or (searches and not loses_words)
        if lost:
            fate = "is tried without that, so it may match too much" if kept else "is left out"
            self.unapplied.append(f"Line {line}: cannot apply {', '.join(lost)}. The rule {fate}.")
        if kept:
            reason = table.get("report_reason") or table.get("action_reason") or ""
            priority = table["priority"] if isinstance(table.get("priority"), int) else 0
            skips_quotes = table.get("ignore_blockquotes") is True
            words = reason if isinstance(reason, str) else ""
            self.rules.append(
                Rule(table["action"], words, priority, skips_quotes, searches, checks)
            )


def unquoted(body: str) -> str:
    """Give the text that a rule with `ignore_blockquotes` searches. Dumps escape the mark."""
    return "\n".join(line for line in unescaped(body).splitlines() if not line.startswith(">"))


def length(text: str) -> int:
    """Count characters as AutoModerator does, from the first word to the last."""
    return len(words[0]) if (words := _ENDS.search(text)) else 0


def _documents(page: str | bytes) -> list[tuple[int, dict[str, Any]]]:
    """List the rules, each with the line that it starts on."""
    found = []
    try:
        loader = yaml.SafeLoader(page)
        while loader.check_node():
            if (node := loader.get_node()) and isinstance(node, yaml.MappingNode):
                found.append((node.start_mark.line + 1, loader.construct_document(node)))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{line}this is not YAML: {error.problem}") from error
    except yaml.YAMLError as error:
        raise InputError("this is not plain UTF-8 text: save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not YAML: {error}") from error
    return found


def _concerns_comments(table: dict[str, Any]) -> bool:
    for_posts = any(_fields(str(key)) <= _POSTS_ONLY for key in table)
    kind = table.get("type", "any")
    acts = table.get("action") in _ACTIONS
    return acts and (kind == "comment" or (kind == "any" and not for_posts))


def _flattened(table: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    """List the checks, naming those of a group such as `author` as "author: name"."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}: {inner}", its) for inner, its in value.items())
        elif key in ("author", "~author"):
            yield f"author: {key.replace('author', 'name')}", value
        else:
            yield str(key), value


def _fields(key: str) -> set[str]:
    return set(search[2].split("+")) if (search := _SEARCH.fullmatch(key)) else {key}


def _check(key: str, value: Any) -> Check:
    """Turn any check but a search for words into a test, or raise ValueError with the cause."""
    group, _, inner = key.rpartition(": ")
    match group, inner, value:
        case "", "body_shorter_than", int():
            return lambda item: length(item.body) < value
        case "", "body_longer_than", int():
            return lambda item: length(item.body) > value
        case "", "is_top_level", bool():
            return lambda item: item.top_level == value
        case "", "is_edited", bool():
            return lambda item: item.edited == value
    for where, field, text in _TEXTS:
        if group == where and field in _fields(inner):
            regex, wanted = _compiled(inner, value), not inner.startswith("~")
            return lambda item: bool(regex.search(text(item) or "")) == wanted
    raise ValueError("a replay cannot test that")


_TEXTS: list[tuple[str, str, Callable[[Item], str | None]]] = [
    ("", "body", lambda item: item.body),
    ("author", "name", lambda item: item.author),
    ("parent_submission", "id", lambda item: item.submission),
]


def _search_body(regex: re.Pattern[str], item: Item) -> re.Match[str] | None:
    return regex.search(item.body)


def _compiled(key: str, value: Any) -> re.Pattern[str]:
    modifiers = set(re.findall(r"[\w-]+", key.partition("(")[2]))
    if unknown := modifiers - {"regex", "case-sensitive", *_WAYS}:
        raise ValueError(f"{min(unknown)} is no modifier")
    values = value if isinstance(value, list) else [value]
    if not values or any(one is None or isinstance(one, list | dict) for one in values):
        raise ValueError("it needs a word or a list of words")
    words = "|".join(str(one) if "regex" in modifiers else re.escape(str(one)) for one in values)
    usual = "full-exact" if _fields(key) == {"id"} else "includes-word"
    way = _WAYS[next((name for name in _WAYS if name in modifiers), usual)]
    # Python 2 takes this flag anywhere in a pattern, and Python 3 only at its start.
    any_case = "case-sensitive" not in modifiers or "(?i)" in words
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(way.format(words.replace("(?i)", "")), re.S | (re.I * any_case))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"its regular expression is faulty: {error}") from error
