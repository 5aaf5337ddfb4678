"""Listed words are found whole, in the author's own text, under any disguise."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.deciding.word_list import find_listed

LISTED = (
    "kys",
    "Kill yourself",
    "loser",
    "ass",
    "shit",
    "you're done",
    "🤡",
    "1488",
    "дурак",
    "c++",
)


@pytest.mark.parametrize(
    "written",
    [
        "kys", "KYS", "k y s", "K.Y.S", "k. y. s", "k-y-s", "k_y_s", "ky5", "ky$", "k*s", "kyyyyys",
        "kуѕ", "ｋｙｓ", "k\u200bys", "kýs", "k**y**s", "kill      yourself", "kill\nyourself",
        "killyourself", "kill your self", "k1ll y0urself", "k i l l   y o u r s e l f", "a$$",
        "kill&nbsp;yourself", "youre done", "you’re done", "🤡", "1488", "ДУРАК", "c++",
    ],
)  # fmt: skip
def test_a_listed_phrase_is_found_and_quoted_as_written(written):
    """Case, spacing and disguise make no difference."""
    assert find_listed(f"Well, just {written}, okay?", LISTED).text == written


@pytest.mark.parametrize(
    "body",
    [
        "The skys are lucky signs.", "> kys\n\nThat was rude.", "`kys` is a variable.",
        "[A link](https://example.org/kys)", "A looser knot, as it's hit 455.", "KY's governor",
        "They never kill. Yourself included.", "The class assumes keys.", "The clown face.", "",
    ],
)  # fmt: skip
def test_other_words_and_other_peoples_words_are_left_alone(body):
    """A phrase must be whole, and the author's own."""
    assert find_listed(body, LISTED) is None


@given(st.text("kysil1!|*#_.$ &;у🤡", max_size=40))
def test_whatever_is_found_stands_in_the_body(body):
    """The span's offsets give its text, however the comment is marked up."""
    span = find_listed(body := f"So {body} kys", LISTED)
    assert span.text and span.text == body[span.start : span.end]
