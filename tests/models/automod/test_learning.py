"""Learning patterns from spans, and fitting the shipped ones to a community."""

from models.automod.build import distil
from models.automod.evidence import Example, Marked
from models.automod.fitting import fit
from models.automod.rules import Item, Ruleset
from models.automod.writing import Team, write_rules
from tests.texts import CALM


def attacks(words, count=12, thread=None, after=""):
    marked = [Marked(words, "idiot_insult")]
    return [Example(f"{words}.{after}", thread or f"{words} {n}", 1, marked) for n in range(count)]


def harmless(body, count=60):
    return [Example(body, f"{body} {n}", 0) for n in range(count)]


def reported(patterns, *texts):
    rules = Ruleset(write_rules(patterns, Team(str, lambda kind: None), "For a test."))
    return [bool(rules.apply(Item(text))) for text in texts]


def test_a_word_is_learnt_in_the_frame_that_makes_it_an_insult():
    """The frame carries over to other wordings, and words outside the span are not learnt."""
    examples = attacks("You are a parsnoot", after=" Zoning matters.")
    examples += harmless("Parsnoot soup. You are a star. It is a parsnoot.")
    patterns = distil(examples, [CALM], "weights").patterns
    texts = ("you sound like a total parsnoot", "I grew a parsnoot", "Zoning matters.")
    assert reported(patterns, *texts) == [True, False, False]


def test_a_next_word_that_makes_a_phrase_harmless_becomes_an_exception():
    """Other next words do not."""
    examples = attacks("Get lost") + attacks("Get lost pal") + attacks("Get lost now")
    examples += harmless("Get lost in a book.") + harmless("Get it. Lost, pal. Now I lost.")
    patterns = distil(examples, [CALM], "weights").patterns
    assert reported(patterns, "Get lost forever", "Get lost in the woods") == [True, False]


def test_words_that_are_harmless_in_long_comments_are_kept_to_short_ones():
    """The count of ordinary comments takes that in."""
    long = f"{CALM * 4} Parsnoot."
    distilled = distil(attacks("Parsnoot") + harmless(long), [long, "Parsnoot!", CALM], "weights")
    assert reported(distilled.patterns, "Parsnoot!", long) == [True, False]
    assert (distilled.ordinary, len(distilled.first_matches)) == (3, 1)


def test_fitting_learns_a_local_insult_and_drops_a_local_joke():
    """The other shipped patterns stay."""
    examples = attacks("You absolute parsnoot") + harmless("You are an idiot.") + harmless(CALM)
    patterns = fit(examples, 20, set())
    texts = ("You absolute parsnoot.", "You are an idiot.", "You are a moron.")
    assert reported(patterns, *texts) == [True, False, True]


def test_fitting_learns_no_name_topic_or_identity():
    """Nor does it learn from a single thread, however long the quarrel."""
    texts = ["You are a quillon", "Zoning", "You are a Muslim"]
    examples = [one for text in texts for one in attacks(text)]
    examples += attacks("You parsnoot", thread="one") + harmless("You are a star.", 200)
    assert not any(reported(fit(examples, 50, {"quillon"}), *texts, "You parsnoot"))


def test_a_word_that_is_written_like_a_name_is_not_learnt():
    """A notorious user's name can be a byword in attacks, in data that names no authors."""
    examples = attacks("Quillon") + attacks("Go away Quillon") + attacks("Parsnoot")
    patterns = distil(examples, [CALM], "weights").patterns
    assert reported(patterns, "Quillon", "Parsnoot") == [False, True]
