"""From a labelled archive to the examples that models learn from."""

import json
import re
import tarfile

import pytest

from bot.archive.hints import parse_hints
from bot.commands.training_data import read_corpus
from models.data.corpus import Title
from models.data.split import fold, part_of
from models.errors import InputError
from models.training.plan import Plan
from models.training.train import train
from tests.archives import lines, rows_of, table, workbook
from tests.models.labelled import comments, write


def ids(rows):
    return sorted(row.id for row in rows)


def exchanges(corpus):
    return {(*ids(one.turns), one.attacked) for one in corpus.exchanges}


def test_the_published_files_give_their_exchanges(tmp_path):
    """Packed or unpacked, and a comment that two files share counts once."""
    (folder := tmp_path / "threads").mkdir()
    rows = list(comments(1))
    write(folder / "0_ah_t1_0a3.json", rows[:4])
    write(folder / "1_ah_t1_0a3.json", rows[:4])
    write(folder / "0_delta_t1_0d2.json", rows[4:])
    with tarfile.open(tmp_path / "threads.tar.bz2", "w:bz2") as tar:
        tar.add(folder, "threads")
    for source in (folder, tmp_path / "threads.tar.bz2"):
        corpus = read_corpus(source)
        assert ids(corpus.groups["attack"]) == ["0a3"]
        assert ids(corpus.groups["heated"]) == ["0a0", "0a1", "0a2"]
        assert ids(corpus.groups["calm"]) == ["0d0", "0d1", "0d2"]
        assert exchanges(corpus) == {("0a0", "0a1", "0a2", True), ("0d0", "0d1", "0d2", False)}


def test_a_community_without_deltas_has_quiet_exchanges(tmp_path):
    """A third voice makes no exchange. An attack whose text is gone still ends one."""
    rows = [row | {"delta": False} for row in comments(3)]
    rows[7 + 1]["author_name"] = "a third"
    rows[14 + 3]["body"] = "[removed]"
    corpus = read_corpus(write(tmp_path / "all.jsonl", rows))
    assert ids(corpus.groups["attack"]) == ["0a3", "1a3"]
    assert [one.turns[2].id for one in corpus.exchanges if one.attacked] == ["0a2", "2a2"]
    assert {"0d2", "1d2"} < {one.turns[2].id for one in corpus.exchanges if not one.attacked}


def test_rows_without_a_submission_keep_their_part(tmp_path):
    """Whatever their order; and copies of a text, and a thread, stay together."""
    cells = [f"Text number {number};{number % 2}" for number in range(50)] + ["TEXT  number 7;1"]
    links = []
    for order in (cells, cells[::-1]):
        (file := tmp_path / "sheet.csv").write_text(
            "\r\n".join(["Text;Label", *order]), "utf-8-sig"
        )
        groups = read_corpus(file).groups
        links.append({row.body: row.link_id for row in groups["attack"] + groups["calm"]})
    assert links[0] == links[1]
    assert links[0]["TEXT  number 7"] == links[0]["Text number 7"]
    assert set(map(part_of, links[0].values())) == {"train", "validation", "test"}

    rows = [row | {"link_id": None} for row in comments(1)][:4]
    rows[0]["parent_id"] = "t1_0a3"  # a loop
    corpus = read_corpus(write(tmp_path / "thread.jsonl", rows))
    assert len(corpus.submissions("attack")) == 1


@pytest.mark.parametrize(
    ("task", "labels", "reason"),
    [
        ("attack", "1" * 99, "too few comments that are not attacks (0; 20 are needed)"),
        ("attack", "0" * 99 + "11", "too few attacks (2; 20 are needed)"),
        ("trigger", "01" * 99, "too few exchanges that end in an attack (0;"),
        ("attack", "01?", "sheet.csv:4: the `label` is '?'"),
        ("attack", " " * 99, "no comment has a `label`"),
        ("controversy", "01", "sheet.csv: no row has a `title` with a `controversy`"),
    ],
)
def test_data_that_cannot_teach_is_refused(tmp_path, task, labels, reason):
    """With the reason, and before any folder is made."""
    rows = [f"Text {number},{label}\n" for number, label in enumerate(labels)]
    (file := tmp_path / "sheet.csv").write_text("".join(["text,label\n", *rows]))
    with pytest.raises(InputError, match=re.escape(reason)):
        train(read_corpus(file, task), Plan(task, "cnn"), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_ratings_that_never_differ_are_refused(tmp_path):
    """They are one class only. So is a rating off the scale, by its line."""
    rows = (json.dumps({"title": f"View {number}", "controversy": 1}) for number in range(99))
    (file := tmp_path / "titles.jsonl").write_text("\n".join(rows))
    assert "ratings differ" in read_corpus(file, "controversy").too_few_to_learn("controversy")
    file.write_text('{"title": "A view"}\n\n{"title": "Another", "controversy": 3}')
    with pytest.raises(InputError, match=r"titles.jsonl:3: .*controversy"):
        read_corpus(file, "controversy")


RATED = [
    {"link_id": "t3_ab1", "title": "Tea; or coffee", "controversy": 0.5, "reasonableness": 2},
    {"link_id": "t3_ab2", "title": "Ban cars", "controversy": None, "reasonableness": None},
]


@pytest.mark.parametrize(
    ("data", "columns"),
    [
        (lines(RATED), []),
        (table(RATED, ";", str.title).replace(b"0.5", b"0,5"), []),
        (table([one | {"body": "The post's own text"} for one in RATED]), []),
        (workbook(rows_of(RATED)), []),
        (table(RATED).replace(b"title", b"Claim"), ["title=Claim"]),
    ],
    ids=["lines", "decimal commas", "with texts", "workbook", "named"],
)
def test_rated_titles_read_from_any_form(tmp_path, data, columns):
    """Those without a rating are kept too."""
    (file := tmp_path / "titles").write_bytes(data)
    corpus = read_corpus(file, "controversy", parse_hints(columns, None, None))
    assert corpus.titles == [Title(**one) for one in RATED]


def test_folds_test_each_submission_once():
    """And each fold has submissions to train on and to validate on."""
    links = [f"t3_{number}" for number in range(300)]
    parts = [[fold(number, 10)(link) for link in links] for number in range(10)]
    assert all(of_link.count("test") == 1 for of_link in zip(*parts, strict=True))
    assert all(set(one) == {"train", "validation", "test"} for one in parts)
