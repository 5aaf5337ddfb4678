"""Every form of an archive reads the same, and a damaged one never passes as whole."""

import bz2
import gzip
import json
import lzma
import random
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.archive import read
from bot.archive.sources import File, expand
from bot.archive.stream import BLOCK, LONGEST_LINE
from bot.comment import Comment, Post
from models.errors import InputError
from tests.archives import FORMS, convokit, dump, lines, table, tarred, zipped

GOOD = lines([{"id": "good", "body": "Fine."}])
awkward = st.sampled_from([*'",;\t\\{}[]\n\r\u2028 é😀', "\r\n", "\\ud83d", "&gt;", "null", "text"])
bodies = st.lists(awkward | st.text(max_size=5), max_size=8).map("".join)


@pytest.fixture(scope="module")
def reading(tmp_path_factory):
    """The name never tells the form."""
    path = tmp_path_factory.mktemp("archive") / "a.txt"

    def reading(data, *subreddits, kind=Comment):
        path.write_bytes(data)
        problems = []
        things = [one for one in read(File(path), problems.append, subreddits) if type(one) is kind]
        return things, [problem.message.removeprefix(f"{path.parent}/") for problem in problems]

    return reading


def thread(texts):
    return [
        {
            "id": f"c{n}",
            "link_id": "t3_p",
            "parent_id": f"t1_c{(n - 1) // 2}" if n else "t3_p",
            "subreddit": "CMV",
            "author": f"user{n % 3}",
            "created_utc": 1_500_000_000 + n,
            "body": body,
        }
        for n, body in enumerate(texts)
    ]


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=10)
@given(texts=st.lists(bodies, min_size=1, max_size=5), wanted=st.sampled_from([(), ("cmv",)]))
@example(texts=['    "Code", he said;\r\n😀\t\\ud83d', "", "null", "1"], wanted=("cmv",))
def test_every_form_gives_the_same_comments(reading, form, texts, wanted):
    """To the last character, with or without a subreddit to look for."""
    comments, problems = reading(FORMS[form](thread(texts)), *wanted)
    assert problems == []
    assert sorted(comments, key=lambda comment: comment.id) == [
        Comment(
            f"c{n}", body, f"c{(n - 1) // 2}" if n else None, "p", "cmv", f"user{n % 3}", 1.5e9 + n
        )
        for n, body in enumerate(texts)
    ]


@pytest.mark.parametrize("form", ["zst", "unescaped", "powershell", "array", "csv"])
def test_characters_split_between_reads_come_out_unchanged(reading, form):
    """The file is dense with emoji, and several times the size of a read."""
    texts = ["x" * (n % 7) + "😀é" * 1500 for n in range(3 * BLOCK // 9000)]
    comments, problems = reading(FORMS[form](thread(texts)))
    assert ([comment.body for comment in comments], problems) == (texts, [])


def test_a_dump_with_a_2_gib_window_opens(reading):
    """With no option."""
    data = dump(GOOD)
    assert 10 + (data[5] >> 3) == 31  # the frame header's window descriptor
    assert reading(data) == ([Comment("good", "Fine.")], [])


@pytest.fixture(scope="module")
def long_lines():
    chance = random.Random(0)
    return lines(thread(chance.randbytes(400).hex() for _ in range(1000)))


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
@pytest.mark.parametrize(
    "pack",
    [
        dump,
        gzip.compress,
        lambda data: bz2.compress(data, 1),
        lambda data: lzma.compress(data, preset=0),
    ],
)
def test_a_damaged_file_is_named_with_its_last_good_line(reading, long_lines, pack, damage):
    """What came before is kept."""
    data = pack(long_lines)
    half = len(data) // 2
    rest = b"" if damage == "cut" else b"\xff" * 150_000 + data[half + 150_000 :]
    comments, problems = reading(data[:half] + rest)
    last = re.match(r"a.txt: cut or corrupt after line (\d+): ", problems[-1])[1]
    assert int(last) == len(comments) + len(problems) - 1
    assert [comment.id for comment in comments[:200]] == [f"c{n}" for n in range(200)]


@pytest.mark.parametrize("form", ["gz", "xz", "array", "saved thread", "convokit", "published"])
@settings(max_examples=20)
@given(share=st.floats(0, 0.97))
def test_no_cut_passes_as_whole(reading, form, share):
    """Wherever it falls."""
    data = FORMS[form](thread(["One.", "Two.", "Three."]))
    assert reading(data[: int(share * len(data))])[1]


@pytest.mark.parametrize(
    "data",
    [
        bz2.compress(GOOD) + b"Xx" + bz2.compress(GOOD)[2:],
        tarred({"a.json": GOOD, "b.json": GOOD})[:1024],
        tarred({"a.json": GOOD, "b.json": GOOD}).replace(b"b.json", b"c.json"),
    ],
    ids=["a later frame", "between members", "a later header"],
)
def test_damage_that_the_libraries_pass_over_is_named(reading, data):
    """They would take it for the end of the file."""
    comments, [problem] = reading(data)
    assert len(comments) == 1
    assert "cut or corrupt" in problem


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=12)
@given(share=st.floats(0, 1), junk=st.binary(min_size=1, max_size=8))
def test_no_bytes_crash_a_reader(reading, form, share, junk):
    """What is read can be stored, and a complaint names the file."""
    data = FORMS[form](thread(["One.", "Two 😀"]))
    at = int(share * len(data))
    comments, problems = reading(data[:at] + junk + data[at + len(junk) :])
    assert all(comment.body.encode().decode() == comment.body for comment in comments)
    assert all(problem.startswith("a.txt") for problem in problems)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": ', "not JSON"),
        (b"Some words", "not JSON"),
        (b'{"id": "b"}', "no `body`"),
        (b'{"id": "b", "body": 5}', "`body`"),
        (b"5", "not a JSON object"),
        (b'{"id": "b", "body": "caf\xe9"}', "not UTF-8"),
        (lines([{"id": "b", "body": "x" * 100_001}], ""), "100,000"),
        (b'{"id": "b", "x": ' + b"[" * 200_000, "nested too deeply"),
        (b'{"id": "b", "body": "' + b"x" * 2 * LONGEST_LINE + b'"}', "line over 4,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_is_read(reading, line, cause):
    """First in the file or further down."""
    comments, problems = reading(
        line + b"\n" + GOOD if len(line) < 99 else b"\n" + line + b"\n" + GOOD
    )
    assert len(comments) == len(problems) == 1
    comments, problems = reading(GOOD + b"\r\n" + line + b"\n" + GOOD + b"{")
    assert len(comments) == 2
    assert [problem[:8] for problem in problems] == ["a.txt:3:", "a.txt:5:"]
    assert cause in problems[0]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"", "a.txt: empty"),
        (b"Dear diary", "If it is no CSV file, add --format"),
        (b"id,words\n1,Hello there", "begin 1 'id', 2 'words'. Name the comments' text"),
        (lines([{"id": "a", "words": "Hi"}]), "if one of words holds the text, add --column"),
        (lines([{"words": "Hi there", "tags": {}}] * 2), "if one of words holds the text"),
        (GOOD + lines([{"body": "Hi"}]), "a.txt:2: no `id`"),
        (b"id,text\na,One\n ,Two\n", "a.txt:3: the `id` is blank"),
        (b"title,comments\nA,\"['Yes', 'N\"", "a.txt:2: the list"),
        (b"PAR1\0\1", "a Parquet file"),
        (GOOD.decode().encode("utf-16-le"), "UTF-16 without"),
        (zipped({"xl/workbook.xml": b"<x/>"}), "save it as CSV"),
        (gzip.compress(zipped({"a.json": GOOD})), "unzip it"),
        (b"\xef\xbb\xbf" * 20 + GOOD, "layers deep"),
        (b'[{"a":' * 1000, "a.txt:1: nested too deeply"),
        (b'[{"body": "' + b"x," * LONGEST_LINE, "a.txt:1: record over"),
        (b'[\n{"id": "a"},\n{"id": "caf\xe9"}]', "a.txt:3: not UTF-8"),
        (b'[\n{"id": "a"},\n]', "a.txt:3: cut, or not JSON"),
        (b"text,label\ncaf\xe9,1\n", "a.txt:2: not UTF-8"),
        (b"text,label\nYes, and,1\n", "a.txt:2: 3 cells"),
        (b'text,label\n"Never\nclosed,1\n', "the row from line 2 is cut"),
        (b"text,label\nHello,maybe\nHi,0\nHo,?\n", "a.txt:2: the `label` is 'maybe' (1 more"),
        (b"text,created\nHello,3 hours ago\n", "a.txt:2: the `created_utc` is '3 hours ago'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_its_cause(reading, data, problem):
    """Input past a limit is among it."""
    assert problem in reading(data)[1][-1]


@pytest.mark.parametrize("form", ["lines", "array"])
def test_half_an_emoji_is_replaced(reading, form):
    """By one character, so that offsets still hold."""
    [comment], problems = reading(FORMS[form](thread(["a\ud83d b\ude00 😀"])))
    assert (comment.body, problems) == ("a\ufffd b\ufffd 😀", [])


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({}, None),
        ({"violated_rule": 2, "delta": True}, "attack"),
        ({"violated_rule": 5, "delta": False}, "other"),
        ({"violated_rule": None}, "other"),
        ({"violated_rule": 0, "delta": True}, "delta"),
        ({"label": "Yes"}, "attack"),
        ({"label": 1.0}, "attack"),
        ({"label": "0.00E+00"}, "other"),
        ({"label": False}, "other"),
        ({"label": None}, None),
        ({"attack": 1}, "attack"),
        ({"attack": 0.97, "risk": None, "why": "bot", "posted_utc": None}, None),
        ({"label": "positive"}, None),
    ],
)
def test_labels(reading, fields, label):
    """The same in JSON and in CSV."""
    for pack in (lines, table):
        [comment], problems = reading(pack([{"id": "a", "body": "Hello"} | fields]))
        assert (comment.label, problems) == (label, [])


def test_rows_without_ids_get_their_own(reading):
    """In order, and other ones in another file."""
    first, _ = reading(b"Text, Label\n" + b"Same, 1\n" * 11)
    second, _ = reading(b"text\nOne, with a comma\n\ntext\n")
    assert [comment.body for comment in second] == ["One, with a comma"]
    names = [comment.id for comment in first]
    assert sorted(set(names) - {second[0].id}) == names


def test_posts_come_from_wherever_they_are_told_of(reading):
    """A comment that carries its post's title is still a comment."""
    data = lines(
        [
            {"id": "p", "title": "Dumped", "selftext": "Text", "author": "[deleted]"},
            {"id": "q", "name": "t3_q", "title": "Published", "body": "Text", "author_name": "op"},
            {"link_id": "t3_r", "title": "Listed"},
            {"id": "a", "body": "Hi", "link_id": "t3_s", "link_title": "Told", "title": "Told"},
            {"id": "b", "body": "Hi", "link_id": "t3_t", "author": "op", "is_submitter": True},
        ]
    )
    assert reading(data, kind=Post)[0] == [
        Post("p", "Dumped"),
        Post("q", "Published", author="op"),
        Post("r", "Listed"),
        Post("s", "Told"),
        Post("t", "", author="op"),
    ]
    assert [comment.id for comment in reading(data)[0]] == ["a", "b"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["ask_me2", "Ask_Me2", "ask_me", "ask_me22", "de", "other"]),
            st.integers(0, 12),
            st.sampled_from(['"subreddit":"ask_me2"', "<é>"]),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_skipping_drops_no_wanted_line_and_keeps_no_other(reading, rows):
    """In any case of letters, with a character escaped, or with the name in another's text."""
    data = b""
    for n, (name, at, body) in enumerate(rows):
        spelt = "".join(f"\\u{ord(c):04X}" if place == at else c for place, c in enumerate(name))
        data += f'{{"id":{n},"body":{json.dumps(body)},"subreddit" : "{spelt}"}}\n'.encode()
    comments, problems = reading(data + b'{"id":"cut","subreddit":"oth', "ask_me2", "de")
    wanted = [n for n, row in enumerate(rows) if row[0].lower() in ("ask_me2", "de")]
    assert [int(comment.id) for comment in comments] == wanted
    assert [problem.split(":")[1] for problem in problems] == [str(len(rows) + 1)]


def test_a_folder_gives_its_archives_and_nothing_else(tmp_path):
    """An unpacked dump has no suffix, and a ConvoKit corpus has files that hold no comments."""
    (tmp_path / "corpus").mkdir()
    with pytest.raises(InputError, match="holds no archive"):
        expand([tmp_path])
    files = convokit(thread(["One."])) | {"RC_2015": GOOD, "README.md": b"# Hi", ".a.json": b"x"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "corpus" / "loop").symlink_to(tmp_path)
    (tmp_path / "~$open.xlsx").write_bytes(b"\5Excel")
    things = [thing for file in expand([tmp_path]) for thing in read(file, pytest.fail)]
    assert [one.id for one in things if isinstance(one, Comment | Post)] == ["good", "p", "c0"]
