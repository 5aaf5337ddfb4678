"""Promises about the project as a whole."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from models.serving.folder import SHIPPED
from tests.process import COMMAND, hominem

ROOT = Path(__file__).parents[1]


def test_serving_needs_no_training_library():
    """The base install has none of them."""
    code = "import sys, bot.daemon.schedule, bot.commands.learn; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "transformers", "sklearn", "scipy"} & set(modules)


def test_the_shipped_model_is_small_and_names_no_machine():
    """At most 60 MB, with no path from where it was trained."""
    files = [path.read_bytes() for path in SHIPPED.iterdir()]
    assert sum(map(len, files)) <= 60e6
    assert not any(b"site-packages" in content for content in files)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_units_are_valid_and_confined(tmp_path):
    """No complaint from `verify`, and an exposure of 2.0 or less."""
    for unit in (ROOT / "systemd").glob("*.service"):
        (tmp_path / unit.name).write_text(
            unit.read_text().replace("/opt/hominem/bin/hominem", COMMAND)
        )

    def analyze(*arguments):
        return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)

    verified = analyze("verify", *tmp_path.iterdir())
    assert (verified.returncode, "hominem" in verified.stderr) == (0, False)
    assert (
        analyze(
            "security", "--offline=true", "--threshold=20", tmp_path / "hominem.service"
        ).returncode
        == 0
    )


def test_no_library_starts_its_telemetry(tmp_path):
    """ONNX Runtime's would leave a device id in the home folder."""
    assert hominem("check", "Hello.", env={"HOME": str(tmp_path)}).returncode == 0
    assert list(tmp_path.iterdir()) == []
