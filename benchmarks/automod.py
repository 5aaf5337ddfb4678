"""Measure the shipped AutoModerator rules on the test split, beside other tools."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from bot.commands.automod.shipped import shipped_rules
from bot.config import Rules
from models.automod.rules import Item, Ruleset, unquoted
from models.data import behaviour
from models.data.corpus import Corpus, Row
from models.data.data_folder import load_corpus
from models.evaluation.measures import real_traffic
from models.evaluation.metrics import Measures, share
from models.evaluation.tables import console, print_measures
from models.serving.scorer import Scorer

Tool = Callable[[Sequence[str]], Sequence[float]]
_SHARES = {"Default": None, "--per-thousand 10": 10}
_SWEAR_WORDS = (
    "arse arsehole ass asshat asshole assholes bastard bitch bitches bollocks bullshit cock crap"
    " cunt damn dick dickhead dipshit douche douchebag dumbass fag faggot fuck fucked fucker"
    " fucking goddamn horseshit idiot idiots jackass moron morons motherfucker piss prick pussy"
    " retard retarded shit shithead shitty slut stfu stupid twat wanker whore"
)
# Each of these opens a frame again and again, and completes no pattern.
_SLOW = ("you ", "you are ", "u r a ", "ur so so so ", "your ", "you s s s s ", "a ", "s.", " ")


def swear_words(body: str) -> set[str]:
    return set(re.findall(r"\w+", unquoted(body).lower())) & set(_SWEAR_WORDS.split())


def pruned_list(harmless: Sequence[Row]) -> Tool:
    """Rank the swear words as a team would prune them: the commonest in harmless use go first."""
    uses = Counter(word for row in harmless for word in swear_words(row.body))
    return lambda bodies: [
        max((1 / (1 + uses[word]) for word in swear_words(body)), default=0) for body in bodies
    ]


def on_cmv(test: Corpus, reports: Callable[[list[str]], list[bool]]) -> Measures:
    for name, rows in {
        "Attacks caught": test.groups["attack"],
        "Ordinary and calm comments reported": test.harmless,
        "Ordinary comments reported": test.groups["ordinary"],
        "Calm comments reported": test.groups["calm"],
    }.items():
        yield name, share(reports([row.body for row in rows]))


def at_most(count: int, tool: Tool, harmless: list[str]) -> Callable[[list[str]], list[bool]]:
    """Give a tool the lowest threshold at which it reports no more of the harmless comments."""
    cut = np.sort(tool(harmless))[-count - 1]
    return lambda bodies: [score > cut for score in tool(bodies)]


def on_suites(reports: Callable[[list[str]], list[bool]]) -> Measures:
    for name, suite in {"classic": behaviour.CLASSIC, "modern": behaviour.MODERN}.items():
        texts = suite.texts()
        for label, kinds in {"Harmless cases": suite.to_leave, "Attacks": suite.to_report}.items():
            cases = [text for kind in kinds for text in texts[kind]]
            yield f"{label} reported, {name}", share(reports(cases))
    identities = [text for texts in behaviour.identity_cases().values() for text in texts]
    yield "Civil comments with identity terms reported", share(reports(identities))


def slowest(rules: Ruleset) -> float:
    """Give the milliseconds that all searches take together on the worst of the longest texts."""

    def taken(text: str) -> float:
        start = time.process_time()
        for rule in rules.rules:
            for search in rule.searches:
                search(Item(text))
        return 1000 * (time.process_time() - start)

    return max(min(taken((unit * 10_000)[:10_000]) for _ in range(3)) for unit in _SLOW)


def reporter(rules: Ruleset) -> Callable[[list[str]], list[bool]]:
    reported = cache(lambda body: bool(rules.apply(Item(body))))
    return lambda bodies: list(map(reported, bodies))


def main(
    data: Path,
    detoxify: Annotated[bool, typer.Option(help="It takes some minutes.")] = True,
    show: Annotated[int, typer.Option(help="Print so many of the default's reports.")] = 0,
) -> None:
    """Print the figures of docs/moderators/automod.md."""
    corpus, scorer = load_corpus(data), Scorer()
    test = corpus.only("test")
    peers: dict[str, Tool] = {
        "The full model": lambda bodies: [
            one.attack for one in scorer.score([[b] for b in bodies])
        ],
        "Swear words, pruned": pruned_list(corpus.only("train").harmless),
    }
    if detoxify:
        from models.evaluation.detoxify import Detoxify

        peers["Detoxify"] = Detoxify(half=True)
    pages = {name: shipped_rules(Rules(), its) for name, its in _SHARES.items()}
    rulesets = {name: Ruleset(page) for name, page in pages.items()}
    reporters = {name: reporter(rules) for name, rules in rulesets.items()}

    harmless = [row.body for row in test.harmless]
    for name, reports in reporters.items():
        count = sum(reports(harmless))
        tools = {"The rules": reports} | {
            peer: at_most(count, tool, harmless) for peer, tool in peers.items()
        }
        tools["Swear words, all"] = lambda bodies: [bool(swear_words(body)) for body in bodies]
        print_measures(name, {tool: on_cmv(test, its) for tool, its in tools.items()})
    traffic = test.groups["ordinary"] + test.advice
    for name, reports in reporters.items():
        found = real_traffic.reports(traffic, reports([row.body for row in traffic]))
        print_measures("Real traffic", {name: found})
    print_measures("Behaviour suites", {name: on_suites(its) for name, its in reporters.items()})
    for name, rules in rulesets.items():
        size = len(pages[name].encode())
        console.print(f"{name}: {size:,} bytes; {slowest(rules):.0f} ms on the worst comment")

    hits = [row for row in traffic if reporters["Default"]([row.body])[0]]
    for row in random.Random(0).sample(hits, min(show, len(hits))):
        print(row.id, rulesets["Default"].apply(Item(row.body)), repr(row.body))


if __name__ == "__main__":
    typer.run(main)
