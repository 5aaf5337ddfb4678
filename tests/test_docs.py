"""The docs say what the code does."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from bot.cli import app
from bot.config import Config
from bot.deciding.policy import EXPLAINED
from models.typology import ATTACK_TYPES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = get_command(app).commands


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def options(command):
    return {name for one in COMMANDS[command].params for name in (*one.opts, *one.secondary_opts)}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_documented(command):
    """The list of commands has the command, and some page has each of its options."""
    assert re.search(rf"`{command}\b", read("docs/operators/commands.md"))
    everything = "".join(map(read, PAGES))
    flags = [one for one in COMMANDS[command].params if one.opts[0].startswith("--")]
    missing = [
        one.opts[0]
        for one in flags
        if not any(name in everything for name in (*one.opts, *one.secondary_opts))
    ]
    assert missing == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_that_a_page_shows_exists(page):
    """So does each option that it is shown with."""
    for command, rest in re.findall(r"(?m)(?:^|`|bin/)hominem ([a-z]+)([^`#|&\n]*)", read(page)):
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= options(command) | {"--help"}


def test_the_example_config_has_every_key():
    """It is where the keys are explained."""
    example = read("config.example.toml")
    keys = Config.__struct_fields__
    assert [key for key in keys if not re.search(rf"(?m)^[# \[]*{key}\b", example)] == []


def test_every_why_and_every_kind_is_explained():
    """Programs that read the JSON can look each one up."""
    assert [why for why in EXPLAINED if f"`{why}`" not in read("docs/moderators/policy.md")] == []
    assert [k for k in ATTACK_TYPES if f"`{k}`" not in read("docs/operators/commands.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    """That holds for its file and for its heading."""

    def works(path, anchor):
        if not (target := page.parent / path if path else page).exists():
            return False
        headings = re.findall(r"(?m)^#+ (.+)", read(target)) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
        return not anchor or anchor in slugs

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page))
    assert [link for link in links if not works(*link)] == []
