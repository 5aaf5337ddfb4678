"""The shipped weights, through the one path from text to score."""

import operator
import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.data import behaviour
from models.errors import InputError
from models.serving.adapter import WEIGHTS
from models.serving.folder import CARD, NETWORK, SHIPPED
from models.serving.networks import SCREEN, Encoder
from models.serving.scorer import Scorer
from models.typology import ATTACK_TYPES
from tests.models.text.test_own_words import markdown
from tests.texts import ATTACK, CALM, HEATED, INSULT


def score(scorer, *turns):
    return scorer.score([turns])[0]


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        (ATTACK, True),
        ("You must be too thick to keep up with the thread.", True),
        ("Oops, I got that backwards. How thick of me.", False),
        ("Torture and murder are monstrous, and the sentences for them are too short.", False),
        ("We drove from Penistone to Clitheroe to buy cumin.", False),
        (f"> {INSULT}\n\n{CALM}", False),
        (f"`{INSULT}` is the test string.", False),
        ("", False),
    ],
)
def test_verdicts(scorer, text, reported):
    """Insults to the other user are reported; the self, grim topics, names and quotes are not."""
    assert (score(scorer, text).attack >= scorer.card.attack_threshold) == reported


def test_the_highlight_is_the_insult_and_is_faithful(scorer):
    """Without it the comment is under the threshold."""
    [span] = score(scorer, ATTACK).spans
    assert INSULT in span.text
    assert "bridge" not in span.text
    rest = ATTACK[: span.start] + ATTACK[span.end :]
    assert score(scorer, rest).attack < scorer.card.attack_threshold


def test_position_in_a_long_comment_does_not_matter(scorer):
    """As a paragraph it scores the same anywhere, and inside one it is still reported."""
    calm = [CALM] * 120
    bodies = [[*calm[:at], ATTACK, *calm[at:]] for at in (0, 61, 120)]
    apart = [score(scorer, "\n\n".join(body)).attack for body in bodies]
    together = [score(scorer, " ".join(body)).attack for body in bodies]
    assert min(apart) == pytest.approx(max(apart))
    assert min(apart + together) >= scorer.card.attack_threshold


def test_the_end_of_an_endless_sentence_is_read(scorer):
    """Windows cover all of it."""
    body = "and the ferry runs on time " * 200 + f"but {INSULT}"
    assert "idiot" in score(scorer, body).spans[0].text


def test_a_score_does_not_depend_on_its_batch(scorer):
    """Exactly."""
    texts = [texts[0] for texts in behaviour.CLASSIC.texts().values()]
    assert Scorer().score([[text] for text in texts]) == [score(scorer, text) for text in texts]


def test_risk_needs_three_turns_and_rises_with_heat(scorer):
    """The parents never change the attack score."""
    heated, calm = score(scorer, *HEATED), score(scorer, CALM, CALM, CALM)
    assert heated.risk > scorer.card.warning_threshold > calm.risk
    assert heated.trigger.text in HEATED[heated.trigger_turn]
    assert score(scorer, HEATED[2]).risk is None
    assert score(scorer, HEATED[2]).attack == heated.attack


def test_the_screen_spares_the_encoder_and_loses_few_reports(scorer, monkeypatch):
    """Calm text never reaches the encoder, and whatever is reported has been through it."""
    cases = behaviour.CLASSIC.texts()
    texts = [[text] for text in cases["plain_insult"] + cases["blunt_disagreement"]]
    reported = [
        [one.attack >= scorer.card.attack_threshold for one in each.score(texts)]
        for each in (scorer, Scorer(screened=False))
    ]
    assert all(map(operator.le, *reported))
    assert sum(reported[0]) >= 0.95 * sum(reported[1])
    monkeypatch.setattr(Encoder, "__call__", lambda *_: 1 / 0)
    assert score(scorer, f"{CALM} Or it may not.").attack < 0.05
    with pytest.raises(ZeroDivisionError):
        score(scorer, f"{ATTACK} Or it may not.")


@given(st.lists(markdown | st.text(max_size=30) | st.just(f" {INSULT}. "), max_size=6).map("".join))
def test_spans_index_the_raw_body(scorer, body):
    """Strongest first, apart from one another, and there whenever a report could be."""
    scores = score(scorer, body)
    assert 0 <= scores.attack <= 1
    assert bool(scores.spans) == (scores.attack >= 0.05)
    for span in scores.spans:
        assert span.text == body[span.start : span.end] != ""
        assert set(span.types) <= ATTACK_TYPES.keys()
    assert all(a.weight >= b.weight for a, b in pairwise(scores.spans))
    assert all(a.end <= b.start for a, b in pairwise(sorted(scores.spans, key=lambda s: s.start)))


def test_a_span_never_takes_in_a_link_target(scorer):
    """It could end up in a report."""
    body = "You are a [pathetic](https://example.org/page) idiot."
    assert all("example" not in span.text for span in score(scorer, body).spans)


@pytest.mark.parametrize("damaged", [CARD, NETWORK, SCREEN, WEIGHTS])
def test_a_damaged_folder_is_named(tmp_path, damaged):
    """Instead of a traceback."""
    shutil.copytree(SHIPPED, folder := tmp_path / "my-model")
    (folder / damaged).write_text("{")
    with pytest.raises(InputError, match="my-model"):
        Scorer(folder)


def test_workers_give_the_scores_that_one_process_gives(scorer):
    """Whether or not the bodies come in the order that was announced."""
    texts = [text for texts in behaviour.CLASSIC.texts().values() for text in texts][-300:]
    chains = [[text] for text in texts[:150] + texts[:149:-1]] + [HEATED]
    with (ahead := Scorer()).reading_ahead(texts):
        found = [one for at in range(0, 301, 100) for one in ahead.score(chains[at : at + 100])]
    assert found == scorer.score(chains)


@given(st.lists(markdown | st.text(max_size=30), max_size=8).map(" ".join))
def test_kept_words_give_the_tokens_that_the_tokenizer_gives(scorer, body):
    """The attention is matched to the words by those."""
    for passage in scorer.reader.encoder.split(body):
        assert passage.ids == passage.tokens().ids
