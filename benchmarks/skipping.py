"""Measure what it costs to pass over other subreddits' lines in a dump, against decompressing it.

python -m benchmarks.skipping ARCHIVE, whose comments lend their text.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bot.archive import read
from bot.archive.sources import File
from bot.archive.stream import BLOCK, zstd
from bot.comment import Comment
from bot.replay.reading import refuse

LINES = 100_000
ROUNDS = 7
_UNSET = [
    "approved_at_utc", "approved_by", "associated_award", "author_flair_background_color",
    "author_flair_css_class", "author_flair_template_id", "author_flair_text", "banned_at_utc",
    "banned_by", "collapsed_because_crowd_control", "collapsed_reason", "collapsed_reason_code",
    "comment_type", "distinguished", "likes", "mod_note", "mod_reason_by", "mod_reason_title",
    "num_reports", "removal_reason", "report_reasons", "top_awarded_type", "unrepliable_reason",
]  # fmt: skip


def _lines(bodies: list[str], unset: list[str]) -> Iterator[bytes]:
    """Make the lines of a dump, of which one in 2,000 is of the wanted subreddit."""
    chance = random.Random(0)
    for number in range(LINES):
        subreddit = f"place{chance.randrange(5000)}" if number % 2000 else "changemyview"
        post, parent, author = (chance.randbytes(4).hex() for _ in range(3))
        record = dict.fromkeys(unset) | {
            "author": author,
            "body": chance.choice(bodies)[: chance.randrange(20, 500)],
            "created_utc": 1_700_000_000 + number // 80,
            "id": f"{number:07x}",
            "link_id": f"t3_{post}",
            "parent_id": f"t1_{parent}",
            "permalink": f"/r/{subreddit}/comments/{post}/_/{number:07x}/",
            "score": chance.randrange(50),
            "subreddit": subreddit,
        }
        yield json.dumps(record, separators=(",", ":"), sort_keys=True).encode() + b"\n"


def _seconds(work: Callable[[Path], None], path: Path) -> float:
    start = time.process_time()
    work(path)
    return time.process_time() - start


def _decompress(path: Path) -> None:
    with zstd.open(path, options={zstd.DecompressionParameter.window_log_max: 31}) as file:
        while file.read(BLOCK):
            pass


def _comments(path: Path, *subreddits: str) -> list[Comment]:
    return [one for one in read(File(path), refuse, subreddits) if isinstance(one, Comment)]


def _skip(path: Path) -> None:
    assert len(_comments(path, "changemyview")) == LINES // 2000


def main(archive: str) -> None:
    bodies = [one.body for one in _comments(Path(archive)) if one.body]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "dump.zst"
        for name, unset in (("few keys", []), ("many keys", _UNSET)):
            with zstd.open(path, "w", options={zstd.CompressionParameter.window_log: 31}) as file:
                size = sum(map(file.write, _lines(bodies, unset)))
            rounds = [(_seconds(_skip, path), _seconds(_decompress, path)) for _ in range(ROUNDS)]
            ratios = sorted(skip / decompress for skip, decompress in rounds)
            print(
                f"{name}, {size / 1e6:.0f} MB: {statistics.median(ratios):.2f} times decompressing"
                f" ({ratios[0]:.2f} to {ratios[-1]:.2f}), {size / 1e6 / min(rounds)[0]:.0f} MB/s"
            )


if __name__ == "__main__":
    main(sys.argv[1])
