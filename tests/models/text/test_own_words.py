"""Only the author's own words count, and each maps back to the raw body."""

import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.text.own_words import own_words
from models.text.traced import Traced
from models.text.undisguise import Undisguiser

markdown = st.lists(
    st.sampled_from([*"*_~`>!<[]()#|-\\&;\n\t\r\0 ", "\n\n", "    ", "&gt;", "&amp;", "&#x200B;"])
    | st.sampled_from(["word", "http://a.b/c", "é", "😀", "\u200b", "\ud83d", "1d10t", "a b c"]),
    max_size=40,
).map("".join)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("> theirs\n\nmine", "mine"),
        ("&gt; theirs\n\nmine", "mine"),
        ("&amp;gt; theirs\r\n\r\nmine", "mine"),
        ("> > theirs\n> also\nand, as Reddit shows it, this\n\nmine", "mine"),
        ("> theirs\nmine\n\n> theirs\r\ntoo", "mine too"),
        ("\\> theirs\n\nmine", "mine"),
        ("\\&gt;theirs\nmine", "mine"),
        (">:( mine", ":( mine"),
        (">90% is mine", "90% is mine"),
        (">1. theirs\n\nmine", "mine"),
        ("Awww...mine, www.theirs.example", "Awww...mine,"),
        ("mine\n\n    and mine\n    > theirs", "mine and mine"),
        ("mine\n\n~~~\n\nand mine\n\n> theirs", "mine ~~~ and mine"),
        ("```\nmine", "``` mine"),
        ("it`s mine, isn`t it", "it's mine, isn't it"),
        ("the twins` mine and the cats` too", "the twins` mine and the cats` too"),
        ("- mine\n  > theirs", "mine"),
        ("mine `code` too\n\n    code(1)\n\n```\ncode\n```", "mine too"),
        ("[mine](http://theirs.example) and https://theirs.example/x", "mine and"),
        ("**all** *of* ~~it~~ >!mine!<", "all of it mine"),
        (">!mine too!<", "mine too"),
        ("2 > 1 &amp; <b>tags</b>", "2 > 1 & <b>tags</b>"),
        ("😀 é\n\n> theirs é\n\nmine", "😀 é mine"),
    ],
)
def test_what_is_kept(body, words):
    """Quotes, code and link targets go. Spoilers, link text and emphasis stay."""
    assert " ".join(own_words(body).text.split()) == words


@given(markdown)
def test_every_letter_maps_back_to_itself(body):
    """And in order, whatever the Markdown."""
    words = own_words(body)
    letters = [
        (letter, start, end)
        for letter, start, end in zip(words.text, words.starts, words.ends, strict=True)
        if letter.isalnum()
    ]
    assert all(letter in body[start:end] for letter, start, end in letters)
    assert [start for _, start, _ in letters] == sorted(start for _, start, _ in letters)


@given(markdown)
def test_escaped_bodies_read_the_same(body):
    """Dumps escape what the API does not."""
    assert own_words(html.escape(body, quote=False)).text == own_words(body).text


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("an 1d10t", "an idiot"),
        ("a 1iar", "a liar"),
        ("an id*ot", "an idiot"),
        ("an id**io**t", "an idiot"),
        ("an i.d.i.o.t", "an idiot"),
        ("an iiidiooot", "an idiot"),
        ("you're a m o r o n", "you're a moron"),
        ("a m\u200bor\u00adon", "a moron"),
        ("a mоrоn", "a moron"),
        ("a 𝐦𝐨𝐫𝐨𝐧", "a moron"),
        ("m***n and m**on", "moron and moron"),
        ("the 1990s, 10th, $5k, h2o, x-ray, ∆", "the 1990s, 10th, $5k, h2o, x-ray, ∆"),
        ("a🤡🤡 🤡", "a :clown face:"),
        ("👍🏽", ":thumbs up sign:"),
    ],
)
def test_disguised_words_are_read_plainly(disguised, plain):
    """Numbers and ordinary odd words are left as they are."""
    undisguise = Undisguiser(["idiot", "moron", "liar"])
    assert undisguise(own_words(disguised)).text.strip() == plain


def test_a_respelt_word_maps_back_to_all_of_its_disguise():
    """So that the report quotes it as it was written."""
    raw = "such m o r o n talk"
    words = Undisguiser(["moron"])(Traced(raw))
    assert raw[words.starts[5] : words.ends[9]] == "m o r o n"
