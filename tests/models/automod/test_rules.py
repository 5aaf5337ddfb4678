"""Reading AutoModerator's rules, and applying them as Reddit's published source does."""

import pytest

from models.automod.rules import Finding, Item, Ruleset
from models.errors import InputError


def matches(check, item):
    item = Item(item) if isinstance(item, str) else item
    return bool(Ruleset(f"{check}\naction: report").apply(item))


@pytest.mark.parametrize(
    ("check", "matched", "unmatched"),
    [
        ("body: [ass, 'a.b']", "You ASS!", "a class, aXb"),
        ("title+body: ass", "ass", "class"),
        ("body: [1488, no way]", "1488", "14880"),
        ("body (includes): ass", "class", "as"),
        ("body (starts-with): ass", "assume", "an ass"),
        ("body (ends-with): ass", "class", "ass!"),
        ("body (full-exact): lol", "LOL", "lol!"),
        ("body (full-text): lol", "*lol*!", "lol no"),
        ("body (case-sensitive): OP", "OP", "op"),
        ("body (regex): ['a.b', 'x']", "a\nb", "ab"),
        ("body (regex, case-sensitive): ['x', '(?i)ass']", "ASS", "class"),
        ("body: ass\n~body: [pain in the]", "ass", "a pain in the ass"),
        ("body: ass\nbody#2: you", "you ass", "an ass"),
        ("body: a&b", "a&amp;b", "ab"),
        ("body: ass", "> ass", "no"),
        ("body: ass\nignore_blockquotes: true", "> no\nass", "> ass\n&gt; ass\n\nno"),
        ("body_shorter_than: 4", "**abc**", "abcd"),
        ("body_longer_than: 3", "abcd", "abc..."),
        ("is_top_level: true", Item("x", top_level=True), Item("x")),
        ("is_edited: false", Item("x"), Item("x", edited=True)),
        ("author: [ann]", Item("x", "Ann"), Item("x", "Anna")),
        ("author:\n  ~name (full-exact): [ann]", Item("x", "ann-2"), Item("x", "Ann")),
        (
            "parent_submission:\n  ~id: [a1]",
            Item("x", submission="a12"),
            Item("x", submission="a1"),
        ),
    ],
)
def test_each_check_means_what_it_does_on_reddit(check, matched, unmatched):
    """It matches the one comment and not the other."""
    assert (matches(check, matched), matches(check, unmatched)) == (True, False)


def test_a_removal_comes_before_a_report_and_the_reason_quotes_the_match():
    """Placeholders name the whole match, or one of its groups."""
    rules = Ruleset(
        "body: [fool]\naction: report\nreport_reason: 'saw {{match-body}}'\n---\n"
        "body (regex): ['big (fool)']\naction: filter\naction_reason: '{{match}}/{{match-2}}'"
    )
    assert rules.apply(Item("a Fool")) == Finding("report", "saw Fool", "Fool")
    assert rules.apply(Item("a big fool")) == Finding("filter", "big fool/fool", "big fool")


def test_rules_for_posts_and_rules_that_flag_nothing_are_passed_over():
    """They are no fault, so nothing is said of them."""
    pages = ["type: submission\nbody: x", "title: x", "domain: [x.com]\nbody: x"]
    page = "".join(f"{one}\naction: remove\n---\n" for one in pages)
    rules = Ruleset(f"# Ours\n---\n{page}body: x\naction: approve\n---\nbody: x\ncomment: Hi\n---")
    assert (rules.rules, rules.unapplied) == ([], [])


@pytest.mark.parametrize(
    ("checks", "named", "tried"),
    [
        ("body: x\nauthor:\n  comment_karma: '< 5'", "author: comment_karma", True),
        ("body: x\nreports: 2", "reports", True),
        ("author:\n  account_age: '< 1 day'", "author: account_age", False),
        ("body (regex): ['(']\nbody#2: x", "body (regex)", False),
        ("body (regx): x", "regx is no modifier", False),
        ("body: []", "list of words", False),
        ("bdoy: x", "bdoy", False),
        ("type: Comments\nbody: x", "type", False),
    ],
)
def test_a_check_that_cannot_be_applied_is_named_with_its_line(checks, named, tried):
    """The rest of its rule is tried only if that still looks for all of the rule's words."""
    rules = Ruleset(f"# Ours\n---\n{checks}\naction: report")
    [note] = rules.unapplied
    assert note.startswith("Line 3: ") and named in note
    assert bool(rules.apply(Item("x"))) == tried == ("is left out" not in note)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page_reads_alike_however_an_editor_saved_it(encoding):
    """That includes Windows line ends, and the indent that the old wiki asked for."""
    page = "---\r\n    body: [crétin]\r\n    action: report\r\n---\r\n"
    assert Ruleset(page.encode(encoding)).apply(Item("Crétin!"))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"action: report\nbody: [x\nfoo: y: z", "line 3"),
        (b"body: !!python/object/apply:os.getcwd []", "line 1"),
        ("body: [crétin]".encode("cp1252"), "UTF-8"),
        (b"[" * 5000, "not YAML"),
    ],
    ids=["unclosed", "tagged", "cp1252", "deep"],
)
def test_a_page_that_is_not_yaml_is_refused_with_the_cause(page, cause):
    """No tag in it runs any code."""
    with pytest.raises(InputError, match=cause):
        Ruleset(page)
