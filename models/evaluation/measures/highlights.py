"""Whether reports quote the right words, against model-labelled spans."""

from collections import Counter
from collections.abc import Callable

from models.data.corpus import Corpus
from models.data.marks import RUDE, Mark, load_marks
from models.evaluation.metrics import Measures, mean, share
from models.serving.scores import Scoring, Span

Quoted = Callable[[Span], tuple[int, int]]
"""The part of a span that fits into a report's reason."""
_LONG = 300


def highlights(scorer: Scoring, corpus: Corpus, test: Corpus, quoted: Quoted) -> Measures:
    marks = load_marks()
    attacks = test.groups["attack"]
    threshold = scorer.card.attack_threshold
    reports = [
        (row.body, scores.spans, [mark for mark in marks.get(row.id, ()) if mark.level >= RUDE])
        for row, scores in zip(attacks, scorer.score([[row.body] for row in attacks]), strict=True)
        if scores.attack >= threshold
    ]
    yield (
        "The reason quotes an attacking span",
        share([bool(_under(quoted(spans[0]), labelled)) for _, spans, labelled in reports]),
    )
    rest = scorer.score([[_without(body, spans)] for body, spans, _ in reports])
    yield "Under the threshold with the spans deleted", share([s.attack < threshold for s in rest])
    yield (
        f"Share of characters highlighted, comments over {_LONG}",
        mean(
            [
                1 - len(_without(body, spans)) / len(body)
                for body, spans, _ in reports
                if len(body) > _LONG
            ]
        ),
    )

    typed = [
        (span.types[0], {kind for mark in under for kind in mark.types})
        for _, spans, labelled in reports
        for span in spans
        if (under := _under((span.start, span.end), labelled))
    ]
    yield "A span's first type is a labelled one", share([kind in kinds for kind, kinds in typed])
    counts = Counter(
        kind
        for row in corpus.only("train").groups["attack"]
        for mark in marks.get(row.id, ())
        if mark.level >= RUDE
        for kind in mark.types
    )
    commonest = max(counts, key=counts.__getitem__, default="other")
    yield (
        f"The same, always answering {commonest}",
        share([commonest in kinds for _, kinds in typed]),
    )


def _under(where: tuple[int, int], marks: list[Mark]) -> list[Mark]:
    """List the marks that share at least half of the shorter one's characters with a range."""
    start, end = where
    return [
        mark
        for mark in marks
        if 2 * (min(end, mark.end) - max(start, mark.start))
        >= min(end - start, mark.end - mark.start)
    ]


def _without(body: str, spans: tuple[Span, ...]) -> str:
    for span in sorted(spans, key=lambda span: -span.start):
        body = body[: span.start] + body[span.end :]
    return body
