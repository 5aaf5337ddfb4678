"""Lay out the statistics for people at a terminal, beside the paper's."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from bot.commands.stats.figures import BINS, Stats, Titles
from bot.output.terminal import plain

_BAR = 40  # characters


def sections(stats: Stats) -> Iterator[RenderableType]:
    yield from (Text(plain(note)) for note in stats.notes)
    yield _source(stats)
    yield _shares(stats)
    if stats.attack_rate.count and not stats.threads_with_attack.of:
        yield "No comment names another as its parent, so there are no threads to study."
    if any(stats.first_attack_position):
        yield _heading("Threads, by how far along their first attack stands (100% is last)")
        yield _bars(stats.first_attack_position)
    if stats.most_attacks:
        yield _heading("Submissions with the most attacks")
        table = _table("attacks", "comments", "submission", words=2)
        for one in stats.most_attacks:
            name = plain(f"{one.id} {one.title or ''}")
            table.add_row(f"{one.attacks:,}", f"{one.comments:,}", Text(name))
        yield table
    yield _heading("Titles with attacks and no delta, against those with deltas and no attack")
    yield from _titles(stats.titles)
    if stats.problems:
        yield Text(f"\n{stats.problems:,} lines or files could not be read", "red")


def _source(stats: Stats) -> str:
    parts = [
        f"the archive's labels ({stats.labelled:,} comments)" * (stats.source != "model"),
        f"the model ({stats.scored:,} comments)" * (stats.source != "labels"),
    ]
    caution = " The model misses many attacks and mistakes some other comments for them."
    return f"Attacks are from {' and '.join(filter(None, parts))}.{caution * bool(stats.scored)}\n"


def _shares(stats: Stats) -> Table:
    table = _table("", "share", "count", "of", "paper", words=0)
    for name, found, paper in (
        ("Comments that are attacks", stats.attack_rate, "0.2%"),
        ("Attacks that end the thread", stats.ends_thread, ""),
        ("  that answer an attack", stats.answers_attack, "15%"),
        ("  that come out of the blue", stats.out_of_the_blue, "66%"),
        ("  whose author argued normally before", stats.after_arguing, "11%"),
        ("  by the original poster", stats.by_original_poster, "12%"),
        ("Threads with an attack", stats.threads_with_attack, ""),
        ("  of those, with only one", stats.single_attack, ""),
        ("    which is the last comment", stats.single_attack_last, "48.6%"),
        ("  with more than three", stats.over_three_attacks, ""),
        ("  between the poster and one other", stats.poster_and_one_other, "20%"),
        ("Attacked submissions with one or two", stats.one_or_two_attacks, "75%"),
    ):
        share = (
            "unknown" if found.share is None else f"{found.share:.{1 + (0 < found.share < 0.01)}%}"
        )
        table.add_row(name, share, f"{found.count:,}", f"{found.of:,}", paper)
    return table


def _bars(counts: list[int]) -> Table:
    table = Table.grid(padding=(0, 2))
    for _ in range(2):
        table.add_column(justify="right")
    for place, count in enumerate(counts):
        bar = Text("#" * -(-_BAR * count // max(counts)), "cyan")
        table.add_row(f"{100 * place // BINS}-{100 * (place + 1) // BINS}%", f"{count:,}", bar)
    return table


def _titles(titles: Titles) -> Iterator[RenderableType]:
    yield f"{titles.attack_submissions:,} against {titles.delta_submissions:,}, rated by the model"
    if not titles.controversy or not titles.reasonableness:
        yield "No test: it needs both kinds. Titles are in a dump's file of submissions."
        return
    table = _table("mean, 0 to 2", "attack", "delta", "K-S", "p", "paper's K-S", words=0)
    for name, found, paper in (
        ("Controversy", titles.controversy, "0.13"),
        ("Reasonableness", titles.reasonableness, "0.07"),
    ):
        numbers = (f"{number:.2f}" for number in (found.attack_mean, found.delta_mean, found.ks))
        table.add_row(name, *numbers, f"{found.p:.2g}", paper)
    yield table


def _heading(words: str) -> Text:
    return Text(f"\n{words}", "bold")


def _table(*headers: str, words: int) -> Table:
    """Make a table in which all columns but the one at `words` hold numbers."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for place, header in enumerate(headers):
        table.add_column(header, justify="left" if place == words else "right")
    return table
