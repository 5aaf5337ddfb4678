"""Work out the figures of sections 3 and 4.2 of Habernal et al. (2018) for any archive."""

from collections.abc import Sequence
from functools import cache

from bot.archive.selection import Selection
from bot.archive.sources import Source, expand
from bot.commands.stats.figures import Stats
from bot.commands.stats.threads import Tally
from bot.commands.stats.titles import compare_titles
from bot.config import Config
from bot.replay.replaying import replaying
from bot.store.spooling.trees import Trees
from models.loading import load_scorer


def study(sources: Sequence[Source], selection: Selection, config: Config) -> Stats:
    scorer = load_scorer(config.model_folders)
    trees = Trees()
    with replaying(trees, config) as replay:
        had = replay.read(expand(sources), selection)
        trees.leave_to_labels()
        replay.finish(scorer)
        stats = Stats(problems=trees.problems, had=had, notes=trees.findings.notes)
        tally = Tally(stats, cache(config.rules), scorer.card)
        stats.titles = compare_titles(tally.submissions(trees.walk()), config.model_folders)
    if stats.scored:
        stats.source = "labels and model" if stats.labelled else "model"
    return stats
