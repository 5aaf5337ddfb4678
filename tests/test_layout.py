"""The layout that docs/development.md describes."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the top down. The loose modules of each package lie below its folders, but for `loading`.
LAYERS = [
    "bot.cli", "bot.commands", "bot.review", "bot.replay", "bot.output", "bot.daemon",
    "bot.feedback", "bot.deciding", "bot.outcomes", "bot.archive", "bot.reddit", "bot.store", "bot",
    "models.evaluation", "models.training", "models.loading", "models.papers", "models.automod",
    "models.learning", "models.data", "models.serving", "models.text", "models",
]  # fmt: skip
WITH_TORCH = {"models.evaluation", "models.training", "models.papers"}
MODULES = sorted(path for package in ("bot", "models") for path in (ROOT / package).rglob("*.py"))


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def layer_of(module):
    return next((one for one in LAYERS if f"{module}.".startswith(f"{one}.")), None)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(*packages):
    return {
        name_of(path)
        for path in MODULES
        if any(name.split(".")[0] in packages for name in imports(path))
    }


def test_no_import_runs_from_a_lower_folder_to_a_higher_one():
    """That includes imports inside functions, and every folder has its place in the order."""
    folders = {name_of(path) for path in ROOT.glob("*/*/__init__.py") if path in MODULES}
    assert {name.removesuffix(".__init__") for name in folders} <= set(LAYERS)
    upward = [
        (name_of(path), name)
        for path in MODULES
        for name in imports(path)
        if layer_of(name) and LAYERS.index(layer_of(name)) < LAYERS.index(layer_of(name_of(path)))
    ]
    assert upward == []


def test_a_folders_name_tells_whether_it_needs_torch():
    """The libraries of the `train` extra stay in three folders."""
    heavy = importers("torch", "transformers", "sklearn", "scipy", "gensim", "onnx")
    assert set(map(layer_of, heavy)) == WITH_TORCH


def test_one_module_knows_praw():
    """Everything else sees plain comments."""
    assert importers("praw", "prawcore") == {"bot.reddit.client"}


@pytest.mark.parametrize("folder", sorted({path.parent for path in MODULES}), ids=name_of)
def test_no_folder_is_crowded(folder):
    """A package has at most 6 loose modules, and a folder at most 15."""
    assert len(list(folder.glob("*.py"))) <= (6 if folder.parent == ROOT else 15)
