"""The shipped model that rates titles."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.data.ratings import model_labelled
from models.data.split import fingerprint, part_of
from models.loading import load_rater
from models.serving.folder import SHIPPED_RATER, read_card

HOT, MILD = "Abortion is murder and should be illegal", "Pancakes are better than waffles"
SOUND, SILLY = "Prisons should aim at rehabilitation", "A hot dog is secretly a taco"


@pytest.fixture(scope="module")
def rater():
    return load_rater()


def test_it_tells_titles_apart(rater):
    """On both scales."""
    hot, mild, sound, silly = rater.rate([HOT, MILD, SOUND, SILLY])
    assert hot.controversy > 1.5 > 0.7 > mild.controversy
    assert sound.reasonableness > silly.reasonableness + 0.5


def test_a_title_reads_alike_from_any_source(rater):
    """With or without the subreddit's tag, escaped or not."""
    forms = ["Law & order matter", "CMV: Law &amp; order matter", "Law & order matter [cmv]"]
    assert len(set(rater.rate(forms))) == 1


@settings(max_examples=10)
@given(st.text(st.characters(), max_size=400))
def test_any_title_is_rated_whatever_its_batch(rater, title):
    """From 0 to 2."""
    [alone] = rater.rate([title])
    assert alone == rater.rate([HOT, title])[1]
    assert 0 <= alone.controversy <= 2 and 0 <= alone.reasonableness <= 2


def test_it_is_small_and_learnt_from_training_submissions():
    """At most 12 MB, and no model-labelled title is of the validation or the test part."""
    assert sum(path.stat().st_size for path in SHIPPED_RATER.iterdir()) <= 12e6
    assert set(map(part_of, model_labelled())) == {"train"}
    assert set(map(fingerprint, model_labelled())) < set(read_card(SHIPPED_RATER).trained_on)
