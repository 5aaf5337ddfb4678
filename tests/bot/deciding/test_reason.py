"""A reason fits Reddit's limit on a single line, and starts with the words as written."""

import re

from hypothesis import given
from hypothesis import strategies as st

from bot.config import LONGEST_REMARK, Config, Rules
from bot.deciding.reason import attack_reason, warning_reason
from models.serving.scores import Span, Word


def span(text, kind="stupidity", peak=None):
    words = tuple(
        Word(7 + word.start(), 7 + word.end(), 0.5 if word[0] == peak else 0.01)
        for word in re.finditer(r"\S+", text)
    )
    return Span(7, 7 + len(text), text, 1.0, (kind,), words)


def test_the_words_come_first_and_then_their_kind():
    """A warning accuses no one."""
    assert attack_reason(span("you DIM *bulb*")) == (
        '"you DIM *bulb*" - possible personal attack (calls them stupid)'
    )
    assert warning_reason(span("yeah, sure", "sarcasm")) == (
        '"yeah, sure" - exchange heating up, no one accused (sarcasm)'
    )


def test_the_reason_names_the_rule_in_the_teams_words():
    """r/changemyview's rules are known, and any team can give its own."""
    known = Config().rules("changemyview")
    own = Rules(kind_rules={"threat": "No violence"}, report_wording="{rule}? {kind}")
    assert [
        attack_reason(span("so", "lying"), known, earlier=2),
        attack_reason(span("so", "other"), known, earlier=11),
        attack_reason(span("so", "threat"), own),
        warning_reason(span("so", "other"), Rules(warning_wording="have a look")),
    ] == [
        '"so" - possible personal attack, Rule 3 (calls them dishonest), 3rd in 30 days',
        '"so" - possible personal attack, Rule 2, 12th in 30 days',
        '"so" - No violence? threat',
        '"so" - have a look',
    ]


def test_a_long_span_is_cut_at_words_around_the_attention():
    """A cut keeps the words with the most attention, wherever in the span they stand."""
    quote = attack_reason(span("filler " * 30 + "dimwit" + " filler" * 30, peak="dimwit")).split(
        '"'
    )[1]
    assert set(quote.split()) == {"filler", "dimwit"}


def test_a_cut_leaves_no_word_dangling():
    """Here the line has room for "and the", but for no more."""
    reason = attack_reason(span("you " + "really " * 8 + "do and the consequences follow"))
    assert reason.startswith('"you really')
    assert 'really do" - ' in reason


def test_a_word_longer_than_the_line_is_cut(scorer):
    """A huge word among emoji and line breaks still gives a reason that fits."""
    body = "You are a\nstupid 😀😀\n" + "idiot" * 60 + " and a moron"
    reason = attack_reason(scorer.score([[body]])[0].spans[0])
    assert len(reason) <= 100
    assert "\n" not in reason
    assert attack_reason(span("😀" * 300)) == f'"{"😀" * 35}…" - possible personal attack'


@given(st.lists(st.text(min_size=1, max_size=90) | st.sampled_from(["\x1b[2J", "\u202e", "\n"])))
def test_any_text_gives_one_safe_line(words):
    """A reason has no escapes, line breaks or reordering marks, and fits however Reddit counts."""
    for reason in (
        attack_reason(span(" ".join(["x", *words]))),
        attack_reason(
            span(" ".join(["x", *words])), Rules(report_wording="w" * LONGEST_REMARK), 99
        ),
        warning_reason(span(" ".join([*words, "x"]), "reinterpreting")),
    ):
        assert len(reason.encode("utf-16-le")) <= 200
        assert len(reason.splitlines()) == 1
        assert not re.search("[\x00-\x1f\u202e]", reason)
