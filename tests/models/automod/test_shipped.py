"""The rules that come with the package: what they report, and that AutoModerator can run them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from models.automod.finding import first_matches
from models.automod.identities import names_identity
from models.automod.patterns import HEARSAY
from models.automod.rules import Item, Ruleset
from models.automod.shipped import PER_THOUSAND, load_shipped
from models.automod.writing import Team, write_rules
from models.data import behaviour
from models.errors import InputError
from tests.texts import ATTACK, CALM, GRAVE, INSULT

SHIPPED = load_shipped()
PLAIN = Team(lambda kind: str(kind), lambda kind: None)
PICKY = PLAIN._replace(
    listed=("kys", "don't breed", "crétin", "🤡", "c++", "^_^ lol"),
    users={"ann"},
    submissions={"1e5"},
    flairs={"meta"},
)
SUITES = (behaviour.CLASSIC, behaviour.MODERN)
IN_PYTHON_2 = """
import json, re, sys
job = json.load(sys.stdin)
compiled = [re.compile(one, re.DOTALL | re.UNICODE | re.IGNORECASE) for one in job["regexes"]]
found = [[regex.search(text) for text in job["texts"]] for regex in compiled]
json.dump([[match and match.group(1) for match in its] for its in found], sys.stdout)
"""


def page(patterns=SHIPPED.patterns, team=PLAIN):
    return write_rules(patterns, team, "For a test.")


def tables(text):
    return list(filter(None, yaml.safe_load_all(text)))


def python_2():
    places = [shutil.which("python2.7"), *Path.home().glob(".pyenv/versions/2.7*/bin/python")]
    for place in filter(None, places):
        if subprocess.run([place, "-V"], capture_output=True).returncode == 0:
            return place
    return pytest.skip("needs Python 2.7")


@pytest.fixture(scope="module")
def default():
    return Ruleset(page(SHIPPED.reporting(PER_THOUSAND)))


@pytest.fixture(scope="module")
def widest():
    return Ruleset(page())


@pytest.mark.parametrize("text", [ATTACK, GRAVE, "You’re a moron.", "UR AN IDIOT"])
def test_a_plain_attack_is_reported_with_its_words(default, text):
    """The reason opens with them."""
    found = default.apply(Item(text))
    assert found.action == "report"
    assert found.words in text and found.reason.startswith(f'"{found.words}" - ')


@pytest.mark.parametrize(
    "text",
    [
        CALM,
        f"> {INSULT}\n\nPlease don't talk to me like that.",
        "You are not an idiot for asking.",
        'The sign read "honestly, you are a pathetic idiot".',
        "The senator is a pathetic idiot, as you say.",
        "See https://example.com/you-are-an-idiot and ask u/dumbass.",
    ],
)
def test_what_only_looks_like_an_attack_is_left_alone(default, text):
    """Quotes, denials, third parties, links and names are no attacks."""
    assert default.apply(Item(text)) is None


def test_harmless_cases_and_identity_terms_are_seldom_reported(default):
    """At most 3% of the behaviour suites' harmless cases are, and as few of the identity cases."""
    harmless = [text for one in SUITES for kind in one.to_leave for text in one.texts()[kind]]
    identities = [text for texts in behaviour.identity_cases().values() for text in texts]
    for texts in (harmless, identities):
        assert sum(bool(default.apply(Item(text))) for text in texts) <= 0.03 * len(texts)


def test_no_pattern_names_an_identity():
    """Nor does any hold a digit or an underscore, as a user's name would."""
    terms = [term.lower() for term in behaviour.identity_cases()]
    for words in {one.words for one in SHIPPED.patterns}:
        assert re.fullmatch("[a-z' ]+", words) and not names_identity(words)
        assert not any(f" {term} " in f" {words} " for term in terms)


def test_the_rules_only_report_and_keep_to_what_automoderator_takes():
    """Even the widest are under 60 KB, in ASCII, with known keys and no group that captures."""
    text = page(team=PICKY)
    assert len(text) <= 60_000 and text.isascii()
    for rule in tables(text):
        assert rule.keys() - {"body_shorter_than", "~body#2 (regex, includes)"} == {
            "type", "body (regex, includes)", "ignore_blockquotes", "author", "parent_submission",
            "action", "action_reason",
        }  # fmt: skip
        assert (rule["type"], rule["action"], rule["ignore_blockquotes"]) == (
            "comment",
            "report",
            True,
        )
        assert re.compile("|".join(rule["body (regex, includes)"])).groups == 0


def test_rules_that_would_not_fit_the_page_are_refused():
    """The message names the settings that take the room."""
    with pytest.raises(InputError, match="ignore_users"):
        page(SHIPPED.patterns[:99], PLAIN._replace(users={f"a_long_name_{n}" for n in range(600)}))


def test_the_patterns_match_the_same_under_python_2():
    """That is the Python that AutoModerator's published source runs on."""
    regexes = [f"({'|'.join(one['body (regex, includes)'])})" for one in tables(page(team=PICKY))]
    regexes.append(f"({HEARSAY})")
    texts = [text for suite in SUITES for texts in suite.texts().values() for text in texts]
    texts += [f"You’re a {one.words}. {one.words}." for one in SHIPPED.patterns[::5]]
    texts += ["K.Y.5", "CRÉTIN", "ok 🤡", "don’t breed", "c++!", "^_^ lol"]
    job = json.dumps({"regexes": regexes, "texts": texts})
    theirs = subprocess.check_output([python_2(), "-c", IN_PYTHON_2], input=job, text=True)
    compiled = [re.compile(regex, re.DOTALL | re.IGNORECASE) for regex in regexes]
    ours = [[(match := regex.search(text)) and match[1] for text in texts] for regex in compiled]
    assert json.loads(theirs) == ours
    assert sum(map(any, ours)) > 10 and all(ours[0][-6:])


PIECES = st.sampled_from(
    ["you", "You're", "youre", "your", "ur", "are", "a", "so", "if", "not", "really", "it", "\n>"]
) | st.sampled_from([one.words for one in SHIPPED.patterns])


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(PIECES, st.sampled_from([" ", " ", " ", ". ", ", ", "-", ' "'])), max_size=6
    ),
    st.booleans(),
)
def test_the_written_rules_match_just_what_was_counted(widest, pieces, long):
    """Patterns are counted by a faster search than their regular expressions, and both agree."""
    text = f"{CALM} " * 4 * long + "".join(word + after for word, after in pieces)
    [rank] = first_matches(SHIPPED.patterns, [text])
    assert bool(widest.apply(Item(text))) == (rank < len(SHIPPED.patterns))


def test_a_larger_share_only_adds_patterns():
    """Each share reports no more of the ordinary comments than it says."""
    few, many = SHIPPED.reporting(2), SHIPPED.reporting(10)
    assert 0 < len(few) < len(many) and many[: len(few)] == few
    reported = sum(rank < len(many) for rank in SHIPPED.first_matches)
    assert 8 <= 1000 * reported / SHIPPED.ordinary <= 10


@pytest.mark.parametrize(
    ("text", "reported"),
    [("KYS", True), ("just k y s.", True), ("ky5", True), ("k*s", True), ("dont breed", True),
     ("a🤡", True), ("skys", False), ("sticky sauce", False), ("> kys\n\nRude.", False)],
)  # fmt: skip
def test_listed_words_are_found_whole_and_through_disguises(text, reported):
    """They need no pattern beside them."""
    assert bool(Ruleset(page([], PICKY)).apply(Item(text))) == reported
