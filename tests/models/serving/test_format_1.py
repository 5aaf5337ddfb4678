"""Model folders of the first release. It wrote format_1/, with random weights, and its scores."""

import json
import shutil
from pathlib import Path

import pytest

from models.loading import load_scorer

KEPT = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("kind", ["plain", "learnt"])
def test_a_folder_of_format_1_gives_the_scores_that_it_gave(kind, tmp_path):
    """That holds where the screen answers, where the encoder does, and after `learn`."""
    shutil.copytree(KEPT / "model", folder := tmp_path / "model")
    if kind == "learnt":
        shutil.copy(KEPT / "adapter.npy", folder)
    cases = [json.loads(line) for line in (KEPT / "scores.jsonl").read_text().splitlines()]
    found = load_scorer([folder]).score([case["chain"] for case in cases])
    for scores, case in zip(found, cases, strict=True):
        assert [scores.attack, scores.risk] == pytest.approx(case[kind], abs=0.002)
