"""Run `hominem learn`: adapt the model to people's verdicts, and say whether to use it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.table import Table

from bot.archive.sources import Source
from bot.config import Config
from bot.feedback.track_record import load_lessons
from bot.output import terminal
from bot.replay.reading import read_labelled
from bot.store import Store
from models.learning import Lesson
from models.learning.learn import Comparison, learn
from models.loading import chosen
from models.serving.adapter import PHRASES

_ROWS = {
    "attacks": "Held-back attacks reported",
    "others": "Held-back others reported",
    "to_report": "Behaviour suite: attacks reported",
    "to_leave": "Behaviour suite: harmless reported",
}


def show(archives: Sequence[Source], config: Config, out: Path) -> bool:
    """Write the new model, and say whether it is to be recommended."""
    base = chosen("attack", config.model_folders)
    if archives:
        lessons = list(_labelled(archives, config))
    else:
        lessons = load_lessons(Store.open(Path(config.database), create=False), config)
    comparison = learn(lessons, base, out)
    terminal.out.print(f"Wrote {out}.\n", _table(comparison), "", sep="\n")
    if comparison.phrases:
        phrases = terminal.plain(", ".join(f'"{phrase}"' for phrase in comparison.phrases))
        terminal.out.print(f"It picked up {phrases}. To drop one, delete it from {out / PHRASES}.")
    if objection := comparison.objection:
        terminal.out.print(f"Not recommended: {objection}. Keep the model that you have.")
        return False
    # It does the old one's tasks in the old one's place, so any other model stays in force.
    folders = config.model_folders
    new = [out if one == base else one for one in folders] if base in folders else [out, *folders]
    back = f"set it back to\n  {_line(folders)}" if folders else "take that line out."
    terminal.out.print(
        f"Recommended. Put this line at the top of the config, and restart the bot:\n  {_line(new)}"
        f"\nTo go back, {back}",
        soft_wrap=True,
    )
    return True


def _labelled(archives: Sequence[Source], config: Config) -> Iterator[Lesson]:
    for one in read_labelled(archives, config.reddit).all_comments():
        if one.label and one.body and not one.unreadable:
            yield Lesson(one.body, one.label == "attack", one.submission)


def _table(comparison: Comparison) -> Table:
    models = comparison.old, comparison.new
    table = Table("", "Old", "New", "Of", box=None, pad_edge=False)
    table.add_row("Held-back verdicts: AUC", *(f"{one.auc:.3f}" for one in models))
    for name, title in _ROWS.items():
        table.add_row(title, *(str(getattr(one, name)) for one in (*models, comparison.sizes)))
    return table


def _line(folders: Sequence[Path]) -> str:
    paths = [str(folder.absolute()) for folder in folders]
    return f"model = {json.dumps(paths if len(paths) > 1 else paths[0], ensure_ascii=False)}"
