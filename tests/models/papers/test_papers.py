"""The papers' models: trained, served and measured on a small labelled archive."""

import functools
import re
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.research import evaluate
from bot.commands.training_data import read_corpus
from bot.deciding.reason import attack_reason, warning_reason
from models.data.split import part_of
from models.errors import InputError
from models.evaluation import metrics
from models.evaluation.trials import Classified
from models.loading import load_rater, load_scorer, open_scorer
from models.papers.architectures.words import collate
from models.papers.folder import WEIGHTS, WORDS, load_network
from models.papers.leaving_out import most_missed
from models.papers.wording import parts_of, text_of
from models.serving.folder import DEFAULT, LOWEST_THRESHOLD, RATINGS, read_card
from models.training.plan import MODELS, Plan
from models.training.train import train
from models.training.validation import spearman
from models.training.vectors import vocabulary, with_vectors
from tests.models.labelled import FILLER, PLAIN, comments, titles, write

RUDE = "The policy would cost more, idiot."
HEATING = [PLAIN, "The policy is rubbish in most towns.", PLAIN]
WORD_LIST = [*FILLER, "idiot", "rubbish", "guns", "cats", "."]


def papers(task):
    return [model for model in MODELS[task] if model != DEFAULT]


@pytest.fixture(autouse=True)
def rough_intervals(monkeypatch):
    monkeypatch.setattr(metrics, "RESAMPLES", 10)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    write(folder / "comments.jsonl", comments())
    write(folder / "titles.jsonl", titles())
    rows = zip(WORD_LIST, np.eye(len(WORD_LIST)), strict=True)
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in rows]
    (folder / "glove.txt").write_text("".join(lines))
    return folder


@pytest.fixture(scope="module")
def model(folder):
    @functools.cache
    def trained(task, name, copy=""):
        data = folder / ("titles.jsonl" if task in RATINGS else "comments.jsonl")
        plan = Plan(task, name, epochs=8, vectors=str(folder / "glove.txt"))
        train(read_corpus(data, task), plan, out := folder / f"{task}-{name}{copy}")
        return out

    return trained


@pytest.mark.parametrize("name", papers("attack"))
def test_an_attack_model_learns_and_points_at_the_word(model, name):
    """From a folder of plain files, and a score does not depend on its batch."""
    out = model("attack", name)
    assert {path.name for path in out.iterdir()} == {"card.json", WORDS, WEIGHTS}
    scorer = load_scorer([out])
    rude, plain, wordless = scorer.score([[RUDE], [PLAIN], ["> only a quote"]])
    assert rude.attack > plain.attack > wordless.attack == 0
    assert "idiot" in attack_reason(rude.spans[0])
    assert load_scorer([out]).score([[RUDE]]) == [rude]


@pytest.mark.parametrize("name", papers("trigger"))
def test_a_trigger_model_learns_and_points_at_the_turn(model, name):
    """Its span can be put in a warning."""
    heating, calm, alone = open_scorer(model("trigger", name)).score([HEATING, [PLAIN] * 3, [RUDE]])
    assert heating.risk > calm.risk
    assert alone.risk is None
    assert heating.trigger_turn == 1
    assert "rubbish" in warning_reason(heating.trigger)


@pytest.mark.parametrize("name", papers("controversy"))
def test_a_rating_model_learns_and_leaves_the_other_rating(model, name):
    """That one stays the shipped model's."""
    views = ["CMV: guns cost more", "CMV: cats cost more"]
    guns, cats = load_rater([model("controversy", name)]).rate(views)
    assert 2 > guns.controversy > cats.controversy > 0
    assert guns.reasonableness == load_rater().rate(views)[0].reasonableness


def test_any_text_gets_a_span_of_its_own_words(model):
    """Whenever the policy could want one."""
    scorer = load_scorer([model("attack", "bigru"), model("trigger", "ssae-nn")])

    @settings(max_examples=15)
    @given(st.lists(st.text(st.characters(), max_size=40), min_size=3, max_size=3))
    def check(chain):
        [scores] = scorer.score([chain])
        assert bool(scores.spans) == (scores.attack >= LOWEST_THRESHOLD)
        assert bool(scores.trigger) == (scores.risk >= LOWEST_THRESHOLD)
        assert all(span.text == chain[2][span.start : span.end] for span in scores.spans)

    check()


def test_later_folders_win_their_own_tasks(model, scorer):
    """The card follows suit, and the shipped model does what no folder does."""
    cnn, svm, ssae = model("attack", "cnn"), model("attack", "svm-a"), model("trigger", "ssae-nn")
    chosen = load_scorer([cnn, ssae, svm, model("controversy", "cnn")])
    [alone, both] = chosen.score([[RUDE], HEATING])
    assert alone == open_scorer(svm).score([[RUDE]])[0]
    assert both.attack == open_scorer(svm).score([HEATING])[0].attack
    assert both.risk == open_scorer(ssae).score([HEATING])[0].risk
    assert chosen.card.attack_threshold == read_card(svm).attack_threshold
    assert chosen.card.warning_threshold == read_card(ssae).warning_threshold
    assert load_scorer([svm]).score([HEATING])[0].risk == scorer.score([HEATING])[0].risk
    others = {load_scorer(folders).card.id for folders in ([svm], [cnn, ssae], [])}
    assert len(others | {chosen.card.id}) == 4


@pytest.mark.parametrize(("task", "name"), [("attack", "bigru"), ("controversy", "cnn-lda")])
def test_a_seed_gives_the_same_weights(model, task, name):
    """Also of what gensim learns."""
    assert read_card(model(task, name)).id == read_card(model(task, name, "-again")).id


@pytest.mark.parametrize(
    ("task", "name"),
    [("attack", "cnn"), ("attack", "bilstm"), ("attack", "bigru"), ("trigger", "ssae-nn")],
)
def test_padding_changes_no_score(model, task, name):
    """So training, which pads, sees what serving sees."""
    network = load_network(name, model(task, name))
    short, long = (network.encode(text_of([body])) for body in (RUDE, PLAIN * 3))
    alone, padded = network(*collate([short])), network(*collate([short, long]))
    assert padded[0].item() == pytest.approx(alone.item(), abs=1e-5)


def test_leaving_out_reads_a_long_comment_only_a_few_times():
    """And finds the word in the middle of 10,000 characters."""
    parts = parts_of([" ".join([PLAIN] * 120 + [RUDE] + [PLAIN] * 120)])
    read = []

    def logits(texts):
        read.extend(map(len, texts))
        return np.array([text.count("idiot") for text in texts], np.float32)

    part, missed = most_missed(parts, logits)
    assert [word for word, drop in zip(part.words, missed, strict=True) if drop] == ["idiot"]
    assert sum(read) < 7 * sum(len(part.words) for part in parts)


def test_vectors_are_read_or_learnt(folder, tmp_path):
    """GloVe's format and word2vec's give the same, and any other file is named."""
    texts = [text_of([row["body"]]) for row in comments(5)]
    header = f"{len(WORD_LIST)} {len(WORD_LIST)}\n"
    (tmp_path / "word2vec.txt").write_text(header + (folder / "glove.txt").read_text())
    (tmp_path / "notes.txt").write_text("These are not vectors.\n")

    def vectors(file):
        torch.manual_seed(0)
        return with_vectors(vocabulary(texts), texts, file, 0)

    words, glove = vectors(folder / "glove.txt")
    assert "guns" in words
    assert torch.equal(glove, vectors(tmp_path / "word2vec.txt")[1])
    assert torch.equal(vectors(None)[1], vectors(None)[1])
    for name in ("notes.txt", "missing.txt"):
        with pytest.raises(InputError, match=name):
            vectors(tmp_path / name)


def test_a_damaged_folder_and_an_unknown_model_are_named(model, tmp_path):
    """Instead of a traceback."""
    shutil.copytree(model("attack", "cnn"), broken := tmp_path / "broken")
    (broken / WORDS).write_text("too\nfew\n")
    with pytest.raises(InputError, match="broken is a damaged"):
        load_scorer([broken])
    with pytest.raises(InputError, match="try ssae-nn, cnn, default"):
        Plan("trigger", "bigru")


def test_evaluation_leaves_out_what_was_trained_on(model, folder, tmp_path, monkeypatch, capsys):
    """And says so; folds test all but the test submissions, and leave nothing behind."""
    monkeypatch.chdir(tmp_path)
    parts = [part_of(f"t3_{link}") for link in range(100)]
    for folds, tested in ((None, parts.count("test")), (2, 100 - parts.count("test"))):
        plot = tmp_path / f"{folds}.svg"
        evaluate(folder / "comments.jsonl", model("trigger", "cnn"), False, folds, 5, plot)
        printed = capsys.readouterr().out
        assert re.search(rf"Gini +\| {tested} \+ {tested} ", printed)
        assert (f"Left out: {parts.count('train')} submissions" in printed) == (not folds)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["2.svg", "None.svg"]


def test_the_papers_figures_worked_out_by_hand():
    """Three of four caught and one false alarm; 13 of 16 pairs in order."""
    positives, negatives = [3.0, 2.0, 0.5, -2.5], [1.0, -1.0, -3.0, -4.0]
    trial = Classified(positives, negatives, positives, negatives)
    assert trial.confusion() == [(3, 1), (1, 3)]
    figures = [figure.value for _, figure in trial.measures("attack", budget=5)]
    assert figures == pytest.approx([6 / 8, 3 / 4, 3 / 4, 2 * 13 / 16 - 1, 2 / 4])
    assert metrics.recall_within(500, 0.5)(positives, negatives) == 3 / 4
    assert spearman([1, 2, 30], [1, 3, 2]) == pytest.approx(0.5)
