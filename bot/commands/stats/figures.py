"""Hold what `hominem stats` finds. `--json` prints it as it stands here."""

from typing import Literal

from msgspec import Struct, field

from bot.store.spooling.findings import Coverage

BINS = 10


class Share(Struct):
    count: int = 0
    of: int = 0
    share: float | None = None

    def add(self, counts: bool) -> None:
        self.count += counts
        self.of += 1
        self.share = self.count / self.of


class Submission(Struct):
    id: str | None
    title: str | None
    attacks: int = 0
    comments: int = 0
    delta: bool = False


class Comparison(Struct):
    """A rating of titles, between submissions with attacks and those with deltas."""

    attack_mean: float
    delta_mean: float
    ks: float
    p: float


class Titles(Struct):
    attack_submissions: int = 0
    delta_submissions: int = 0
    controversy: Comparison | None = None  # None if either group is empty
    reasonableness: Comparison | None = None


class Stats(Struct):
    source: Literal["labels", "model", "labels and model"] = "labels"
    labelled: int = 0
    scored: int = 0
    problems: int = 0  # lines and files that could not be read
    had: Coverage = field(default_factory=Coverage)
    notes: list[str] = []  # the same in words, with what anything missing switches off
    attack_rate: Share = field(default_factory=Share)
    # Of attacks
    ends_thread: Share = field(default_factory=Share)
    answers_attack: Share = field(default_factory=Share)
    out_of_the_blue: Share = field(default_factory=Share)
    after_arguing: Share = field(default_factory=Share)
    by_original_poster: Share = field(default_factory=Share)
    # Of threads
    threads_with_attack: Share = field(default_factory=Share)
    single_attack: Share = field(default_factory=Share)
    over_three_attacks: Share = field(default_factory=Share)
    single_attack_last: Share = field(default_factory=Share)
    poster_and_one_other: Share = field(default_factory=Share)
    first_attack_position: list[int] = field(default_factory=lambda: [0] * BINS)
    # Of submissions
    one_or_two_attacks: Share = field(default_factory=Share)
    most_attacks: list[Submission] = []
    titles: Titles = field(default_factory=Titles)
