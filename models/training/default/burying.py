"""Move sentences into calm text, so that an attack counts wherever it stands in a paragraph."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from models.data.marks import ATTACK, Text
from models.text.own_words import own_words

_SENTENCE = re.compile(r"(?:^|(?<=[.?] ))[A-Z][^.?!\n]{30,130}[.?]", re.MULTILINE)
_ROOM = 300


def buried(texts: list[Text], calm: list[Text], rng: random.Random) -> Iterator[Text]:
    """Put each text among calm sentences. Harmless ones go too, or the jump would tell."""
    sentences = [found for text in calm for found in _SENTENCE.findall(own_words(text.body).text)]
    for text in texts if sentences else ():
        body = text.body if text.body[-1] in ".?!" else text.body + "."
        before = after = ""
        while len(before + body + after + (sentence := rng.choice(sentences))) < _ROOM:
            if rng.random() < 0.5:
                before += sentence + " "
            else:
                after += " " + sentence
        shift = len(before)
        marks = text.marks and tuple(
            msgspec.structs.replace(mark, start=mark.start + shift, end=mark.end + shift)
            for mark in text.marks
        )
        if before or after:
            yield replace(text, body=before + body + after, marks=marks, weight=text.weight / 2)


def plain_attacks(text: Text) -> Iterator[Text]:
    """Make a sentence of its own from each of a text's clearest marks."""
    for mark in text.marks or ():
        words = text.body[mark.start : mark.end]
        if mark.level == ATTACK and len(words.split()) > 2:
            whole = msgspec.structs.replace(mark, start=0, end=len(words))
            yield Text(words, None, (whole,), text.targets, text.weight)
