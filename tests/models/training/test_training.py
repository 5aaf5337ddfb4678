"""`hominem train` and `evaluate`, on a tiny encoder and a small model-written data folder."""

import gzip
import json
import random
from dataclasses import replace
from hashlib import sha256

import msgspec
import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast
from typer.testing import CliRunner

from bot.cli import app
from bot.commands.training_data import read_corpus
from models.auc import auc
from models.data import behaviour
from models.data.data_folder import ADVICE, ORDINARY, load_corpus
from models.data.marks import Text, load_harmless, load_pairs
from models.data.split import fingerprint, part_of
from models.errors import InputError
from models.evaluation import metrics
from models.serving.folder import SHIPPED, TOKENIZER, read_card
from models.serving.scorer import Scorer
from models.serving.shaping import Shaping
from models.text.passages import Splitter
from models.training import checkpoint, loop
from models.training.default import examples, losses, reading, trigger, tuning
from models.training.default.batches import collate, encode
from models.training.default.examples import gather, unlabelled
from models.training.default.passage_attention import SIGNS, PassageAttention
from models.training.export import export
from models.training.plan import Plan
from models.training.recipe import Recipe
from models.training.train import train
from tests.models import labelled
from tests.texts import ATTACK, CALM, HEATED

LINKS = [f"t3_{number}" for number in range(120)]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Each body names its submission, so that a leak can be seen."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "extra").mkdir()
    rng, twins = random.Random(0), [twin for _, _, twin in load_pairs("sarcasm")]
    threads, chains = [], []

    def comment(link, name, body, **fields):
        return {"id": f"{link}{name}", "link_id": link, "body": f"{body}\n\n`{link}`", **fields}

    for link in LINKS:
        for outcome, turns in (("attack", HEATED), ("delta", rng.sample(twins, 3))):
            rows = [comment(link, f"{outcome}{n}", body) for n, body in enumerate(turns)]
            threads += rows
            chains.append({"context": [f"t1_{row['id']}" for row in rows], "outcome": outcome})
        threads.append(comment(link, "removed", ATTACK, violated_rule=2))
    advice = [
        comment(
            link,
            f"advice{n}",
            rng.choice(twins),
            author="ab"[n % 2],
            parent_id=f"t1_{link}advice{n - 1}",
        )
        for link in LINKS
        for n in range(3)
    ]
    files = {"cmv-threads": threads, "cmv-chains": chains, f"extra/{ADVICE}": advice}
    files[f"extra/{ORDINARY[0]}"] = [comment(f"t3_o{n}", "", rng.choice(twins)) for n in range(99)]
    for name, rows in files.items():
        with gzip.open(folder / f"{name}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """In place of pretraining, insults share a vector that stands out, and so does "guns"."""
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    model, number = BertModel(config), splitter().tokenizer.token_to_id
    vectors = model.get_input_embeddings().weight.data
    for words in (("pathetic", "idiot"), ("guns",)):
        vectors[list(map(number, words))] = torch.randn(32)
    model.save_pretrained(folder)
    PreTrainedTokenizerFast(
        tokenizer_file=str(SHIPPED / TOKENIZER), mask_token="[MASK]"
    ).save_pretrained(folder)
    return str(folder)


def splitter():
    return Splitter(Tokenizer.from_file(str(SHIPPED / TOKENIZER)), [])


@pytest.fixture
def quick(monkeypatch):
    """A tiny encoder learns nothing from the subtle pairs, which would drown the plain data."""
    monkeypatch.setattr(examples, "load_pairs", lambda *_: [])
    monkeypatch.setattr(examples, "load_harmless", list)
    monkeypatch.setattr(metrics, "RESAMPLES", 10)


def hominem(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_trained_model_serves_and_is_evaluated(data, encoder, tmp_path, quick):
    """It learns, its card names only training submissions, and it is never overwritten."""
    out = tmp_path / "model"
    arguments = ("train", "--data", data, "--out", out, "--encoder", encoder, "--epochs", 30)
    assert "for attack and trigger" in hominem(*arguments)
    card = read_card(out)
    assert set(card.trained_on) == {fingerprint(link) for link in LINKS if part_of(link) == "train"}
    assert card.figures["trigger_auc"] > 0.9
    assert (
        card.checksums["cmv-chains.jsonl.gz"]
        == sha256((data / "cmv-chains.jsonl.gz").read_bytes()).hexdigest()
    )
    assert Scorer(out).score([[ATTACK]])[0].attack > Scorer(out).score([[CALM]])[0].attack
    with pytest.raises(InputError, match="already holds a model"):
        hominem(*arguments)

    evaluated = hominem("evaluate", "--data", data, "--model", out, "--no-detoxify")
    tested = sum(part_of(link) == "test" for link in LINKS)
    [row] = [line for line in evaluated.splitlines() if "AUC against calm" in line]
    assert f"{tested} + {3 * tested}" in row


def test_a_spreadsheet_makes_a_default_model_for_attacks_alone(encoder, tmp_path, quick):
    """It has no exchanges, so the shipped model keeps the trigger task."""
    rows = [f"{one['body']},{one['violated_rule'] // 2}\n" for one in labelled.comments(60)]
    (sheet := tmp_path / "sheet.csv").write_text("".join(["text,label\n", *rows]))
    card = train(read_corpus(sheet), Plan(epochs=30, encoder=encoder), tmp_path / "model")
    assert card.tasks == ("attack",)
    assert card.figures["attack_auc_calm"] > 0.9


def test_the_default_rater_trains_on_one_rating(encoder, tmp_path):
    """Its pruned, four-bit export still tells what it learnt, and it claims that task alone."""
    rows = [{"title": one["title"], "controversy": one["controversy"]} for one in labelled.titles()]
    corpus = read_corpus(labelled.write(tmp_path / "titles.jsonl", rows), "controversy")
    card = train(corpus, Plan("controversy", epochs=30, encoder=encoder), tmp_path / "model")
    assert card.tasks == ("controversy",)
    assert card.figures["controversy_rho"] > 0.7


def test_only_training_submissions_are_learnt_from(data):
    """Neither test nor validation, nor the ordinary traffic that sets thresholds."""
    texts = gather(load_corpus(data), Recipe())
    bodies = [text.body for text in texts] + unlabelled(load_corpus(data), 10_000, seed=0)
    links = {body.split("`")[-2] for body in bodies if "`t3_" in body}
    assert links == {link for link in LINKS if part_of(link) == "train"}


def test_the_suite_shares_no_text_with_the_training_pairs():
    """Else it would measure recall of them."""
    cases = {text.lower() for attack, _, twin in load_pairs() for text in (attack, twin)}
    cases |= {text.lower() for text in load_harmless()}
    for suite in (behaviour.CLASSIC, behaviour.MODERN):
        assert not cases & {text.lower() for texts in suite.texts().values() for text in texts}


def test_an_interrupted_run_resumes_to_the_same_weights(encoder, tmp_path, monkeypatch):
    """And refuses a checkpoint of other settings."""
    recipe = Recipe(encoder, epochs=2, batch_passages=8)
    split = splitter()
    texts = [
        text for a, m, twin in load_pairs()[:24] for text in (Text(a, True, m), Text(twin, False))
    ]
    encoded = [bag for text in texts for bag in encode(text, split)]

    def fitted(name, recipe=recipe):
        torch.manual_seed(0)
        network = PassageAttention(encoder)
        (tmp_path / name).mkdir(exist_ok=True)
        loop.fit(tuning.Passages(network, encoded, recipe, 103), tmp_path / name)
        return network.attack.weight

    whole = fitted("whole")
    steps = iter(range(5))
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
        patch.setattr(tuning, "loss", lambda *args: losses.loss(*args) + 0 * next(steps))
        with pytest.raises(StopIteration):
            fitted("cut")
    assert (tmp_path / "cut" / checkpoint.NAME).exists()
    assert torch.equal(fitted("cut"), whole)
    with pytest.raises(InputError, match="other settings"):
        fitted("cut", replace(recipe, seed=1))


def test_serving_gives_the_scores_that_training_optimised(encoder, tmp_path):
    """Pooling in torch and in numpy agree, up to the rounding of int8."""
    torch.manual_seed(0)
    network = PassageAttention(encoder).eval()
    for name in ("lexicon.txt", "screen.onnx", "tokenizer.json"):
        (tmp_path / name).write_bytes((SHIPPED / name).read_bytes())
    passages = [passage.ids for body in HEATED for passage in splitter()(body)]
    export(network, tmp_path / "network.onnx", passages)
    card = msgspec.structs.replace(read_card(SHIPPED), shaping=Shaping(opinion_weight=0))
    bags = encode(Text(HEATED[2], attack=True), splitter())
    batch = collate(bags, card.shaping, torch.device("cpu"))
    attack = losses.pooled_attack(reading.read(network, batch.tokens, batch.lengths), batch)
    [turns] = trigger.pool_turns(network, [HEATED], splitter())
    risk = (network.heat(turns[:, :SIGNS]) + network.tone(turns[:, SIGNS:])).trace()
    [scores] = Scorer(tmp_path, card, screened=False).score([HEATED])
    assert scores.attack == pytest.approx(attack.sigmoid().item(), abs=0.005)
    assert scores.risk == pytest.approx(risk.sigmoid().item(), abs=0.005)


def test_metrics_on_figures_worked_out_by_hand():
    """Five of six pairs in order; two of three above the top negative."""
    assert auc([0.9, 0.8, 0.3], [0.5, 0.1]) == pytest.approx(5 / 6)
    assert metrics.recall_at(0.0)([0.9, 0.8, 0.3], [0.5, 0.1]) == pytest.approx(2 / 3)


def test_packed_passages_do_not_see_each_other(encoder):
    """Each gives the features that it gives alone, up to half precision."""
    network = PassageAttention(encoder).eval()
    passages = [passage.ids for body in (*HEATED, CALM, ATTACK) for passage in splitter()(body)]
    alone = torch.cat([network(torch.tensor([ids])).features for ids in passages])
    assert torch.allclose(reading.features(network, passages), alone, atol=0.02)
