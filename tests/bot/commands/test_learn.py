"""`hominem learn`, on the shipped weights and model-written verdicts."""

import csv
import random
import tomllib

import pytest

from bot.commands import learn
from bot.config import Config
from bot.store import Store
from models.data.behaviour import CLASSIC
from models.errors import InputError
from models.learning import Lesson, fitting
from models.learning.learn import Comparison, Standing
from models.learning.learn import learn as learn_from
from models.serving.folder import SHIPPED, read_card
from models.serving.scorer import Scorer
from tests.texts import ATTACK, CALM, HEATED

THINGS = ("gear", "route", "camp", "knot", "map", "pace", "boots", "stove", "tent", "rope")
# A community with an insult of its own, beside harmless remarks of the same shape.
FRAMES = ("Your {} gives you away as a {}.", "With that {}, you sound like a {}.", "Nice {}, {}.")
LESSONS = [
    Lesson(frame.format(thing, name), name == "flatlander", thing)
    for thing in THINGS
    for frame in FRAMES
    for name in ("flatlander", "rambler")
]


@pytest.fixture(autouse=True)
def few_anchors(monkeypatch):
    monkeypatch.setattr(fitting, "_ANCHOR_PAIRS", 100)


def test_it_learns_the_stored_verdicts_and_leaves_the_rest(scorer, tmp_path, capsys):
    """The printed line loads a model that knows the local insult and gives the same risks."""
    store = Store.open(database := tmp_path / "hominem.db")
    for lesson in LESSONS:
        store.marks.mark_text(lesson.text, lesson.is_attack, 1.0)
    out = tmp_path / "ours"
    assert learn.show([], Config(database=str(database)), out)
    [line] = [line for line in capsys.readouterr().out.splitlines() if "model = " in line]
    assert tomllib.loads(line) == {"model": str(out)}

    texts = [
        ["Only a flatlander would say that."],
        ["Only a rambler would say that."],
        HEATED,
        [CALM] * 3,
    ]
    old, new = scorer.score(texts), Scorer(out).score(texts)
    assert new[0].attack > scorer.card.attack_threshold > max(new[1].attack, old[0].attack)
    assert "flatlander" in new[0].spans[0].text
    assert [one.risk for one in new] == [one.risk for one in old]
    assert Scorer(out).score([[ATTACK]])[0].attack > scorer.card.attack_threshold
    assert read_card(out).id != scorer.card.id
    assert not any(b"gives you away" in path.read_bytes() for path in out.iterdir())


def test_verdicts_that_teach_nothing_are_not_recommended(tmp_path, capsys):
    """They come from a spreadsheet, all about one submission, so that none can be held back."""
    with (path := tmp_path / "verdicts.csv").open("w", newline="") as file:
        rows = [(one.text, int(one.is_attack), "t3_only") for one in LESSONS]
        csv.writer(file).writerows([("text", "label", "link_id"), *rows])
    assert not learn.show([str(path)], Config(), tmp_path / "ours")
    shown = capsys.readouterr().out
    assert "Not recommended" in shown
    assert "model = " not in shown


def test_one_sided_verdicts_and_a_used_folder_are_refused(tmp_path):
    """Nothing is written."""
    lessons = [one for one in LESSONS if one.is_attack] + random.Random(0).sample(LESSONS, 4)
    with pytest.raises(InputError, match="15 verdicts of each kind, and has 30 attacks"):
        learn_from(lessons, SHIPPED, tmp_path / "ours")
    with pytest.raises(InputError, match="already exists"):
        learn_from(LESSONS, SHIPPED, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("new", "objection"),
    [
        (Standing(0.9, 0, 0, 79, 2), None),
        (Standing(0.7, 0, 0, 80, 1), "no better"),
        (Standing(0.9, 0, 0, 77, 1), "misses more"),
        (Standing(0.9, 0, 0, 80, 4), "harmless"),
    ],
)
def test_a_worse_model_is_never_recommended(new, objection):
    """Whether it is worse on the verdicts or on either side of the suite."""
    found = Comparison(Standing(0.8, 0, 0, 80, 1), new, Standing(1, 50, 50, 100, 200)).objection
    assert objection in found if objection else found is None


def test_a_few_verdicts_teach_a_new_insult(scorer, tmp_path):
    """Three suffice. Its words apart mean nothing, and it can be unlearnt."""
    cases = CLASSIC.texts()
    usual = [Lesson(text, True, None) for text in cases["plain_insult"][:20]]
    usual += [Lesson(text, False, None) for text in cases["blunt_disagreement"][:20]]
    uses = ("Spoken like a gravel muncher.", "ok gravel muncher", "Another gravel muncher appears.")
    lessons = [Lesson(text, True, None) for text in uses]
    comparison = learn_from(usual + lessons, SHIPPED, tmp_path / "first")
    assert (comparison.phrases, comparison.objection) == (("gravel muncher",), None)

    def reported(folder):
        texts = [f"{CALM} Not that a Gravel-Muncher would know."], ["The path is all gravel."]
        return [one.attack >= scorer.card.attack_threshold for one in Scorer(folder).score(texts)]

    assert reported(SHIPPED) == [False, False]
    assert reported(tmp_path / "first") == [True, False]
    lessons = [one._replace(is_attack=False) for one in lessons]
    learn_from(usual + lessons, tmp_path / "first", tmp_path / "second")
    assert reported(tmp_path / "second") == [False, False]
