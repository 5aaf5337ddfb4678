"""Comment text as HTML: every character stays, and nobody is given another's words."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from bot.output.pages.text import heat_map, visible
from models.serving.scores import Span, Word
from models.text.own_words import own_words

LONG = "and so on " * 60


def quotes(body):
    found = re.findall(r"<blockquote>(.*?)</blockquote>", heat_map(body, []), re.DOTALL)
    return [Markup(quote).striptags() for quote in found]


@given(st.text(st.characters(exclude_characters="\r\n&>")).filter(str.strip), st.data())
def test_a_heat_map_keeps_every_character(body, data):
    """That holds whatever the text is and wherever the highlight falls."""
    a, b, c = sorted(data.draw(st.lists(st.integers(0, len(body)), min_size=3, max_size=3)))
    html = heat_map(body, [Span(a, c, body[a:c], 1, (), (Word(a, b, 0.9), Word(b, c, 0.1)))])
    plain = re.sub(r'</?div>|<mark class="h\d">|</mark>', "", str(html))
    assert plain == Markup.escape(visible(body))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("> theirs\n\nmine", ["theirs"]),
        ("mine\r\n\r\n&amp;gt;theirs &amp; more\r\n\r\nmine", ["theirs & more"]),
        ("\\> theirs\n\nmine", ["theirs"]),
        ("> theirs\nand theirs\n\nmine", ["theirs and theirs"]),
        ("> theirs\nmine", ["theirs"]),
        (">:( mine\n\n>90% mine\n\n>!mine!<", []),
        (f"{LONG}\n\n> theirs {LONG}\n\n{LONG}", [f"theirs {LONG.strip()}"]),
    ],
)
def test_quotes_are_set_apart(body, expected):
    """They are what the model takes for quotes, and no fold can hide where one begins."""
    assert quotes(body) == expected


@given(
    st.lists(st.tuples(st.sampled_from(["", "> ", "&gt;", "\\> ", "> > ", ">:( "]), st.booleans()))
)
def test_a_word_is_quoted_exactly_if_the_model_leaves_it_unread(lines):
    """The page and the model agree on any mixture of quotes and answers."""
    body = "".join(f"{mark}w{n}w\n" + "\n" * gap for n, (mark, gap) in enumerate(lines))
    quoted, read = " ".join(quotes(body)), own_words(body).text
    assert all((f"w{n}w" in quoted) != (f"w{n}w" in read) for n in range(len(lines)))
