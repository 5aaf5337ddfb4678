"""`hominem prepare`, on model-written exchanges in the published shape."""

import json
import shutil

import pytest

from models.data.data_folder import load_corpus
from models.data.published import prepare
from models.errors import InputError
from tests.texts import ATTACK, CALM, HEATED


@pytest.fixture
def published(tmp_path):
    (folder := tmp_path / "published").mkdir()
    for kind, bodies in (("ah", [*HEATED, ATTACK]), ("delta", [CALM] * 3)):
        turns = [
            {"name": f"t1_{kind}{n}", "id": f"{kind}{n}", "link_id": "t3_p", "body": body}
            | {"parent_id": f"t1_{kind}{n - 1}", "author_name": "ab"[n % 2]}
            | {"violated_rule": 2 * (body == ATTACK)}
            for n, body in enumerate(bodies)
        ]
        (folder / f"0_{kind}_t1_{kind}.json").write_text("\n".join(map(json.dumps, turns)))
    return folder


@pytest.mark.parametrize("packed", [False, True])
def test_the_published_exchanges_become_a_data_folder(published, tmp_path, packed):
    """Training finds the attack and both outcomes in it, and it is never written over."""
    if packed:
        published = tmp_path / shutil.make_archive(tmp_path / "a", "bztar", tmp_path, "published")
    assert prepare(published, tmp_path / "data") == (7, 2)
    corpus = load_corpus(tmp_path / "data")
    assert [row.body for row in corpus.groups["attack"]] == [ATTACK]
    assert {one.attacked: one.bodies for one in corpus.exchanges} == {
        True: list(HEATED),
        False: [CALM] * 3,
    }
    with pytest.raises(InputError, match="already exists"):
        prepare(published, tmp_path / "data")


def test_a_bad_file_is_named_and_nothing_is_written(published, tmp_path):
    """The user can then fetch that file again."""
    (published / "1_ah_t1_cut.json").write_text("{")
    with pytest.raises(InputError, match="1_ah_t1_cut"):
        prepare(published, tmp_path / "data")
    assert not (tmp_path / "data").exists()
