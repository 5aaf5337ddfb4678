"""Which row of a table is its header, and what the user can say of its columns."""

import pytest

from tests.archives import lines, rows_of, spooled, table, workbook

TEXTS = ["The tide turns at six.", "Bring a coat, then.", "Comment"]
LINK = "https://www.reddit.com/r/boats/comments/fy7pq/ferries"
HEADLESS = [[3, "u/gull", f"{LINK}/kq{n}aa/", text] for n, text in enumerate(TEXTS)]


def csv_of(rows, delimiter=","):
    return table([dict(enumerate(row)) for row in rows], delimiter).partition(b"\n")[2]


def bodies(spool):
    return [one.body for one in spool.all_comments()]


@pytest.mark.parametrize("pack", [csv_of, workbook])
@pytest.mark.parametrize(
    "rows",
    [
        [["Sort", "Score", "Words"], *(["Comment", 3, text] for text in TEXTS)],
        [["Sort", "Words"], ["Post", "Hello"], ["Comment", "Thanks"], ["Post", "Bye"]],
        [["Comment", "Thanks"], ["Comment", "Hello"]],
        [["Comment", "user", "The tide turns at six."], ["Post", "mod", "Bring a coat, then."]],
        [["Comments"], ["Who", "Words"], *(["gull", text] for text in TEXTS * 2)],
    ],
)
def test_no_row_of_data_is_taken_for_the_header(tmp_path, rows, pack):
    """The file is refused, with the option that reads it."""
    spool = spooled(tmp_path, pack(rows))
    assert bodies(spool) == []
    assert "--column body=" in spool.findings.complaints[0]


@pytest.mark.parametrize("pack", [csv_of, lambda rows: csv_of(rows, ";"), workbook])
@pytest.mark.parametrize(
    "header",
    [[], [["Punkte", "Nutzer", "Adresse", "Worte"]], [["score", "author", "url", "body"]]],
    ids=["none", "unknown", "known"],
)
def test_columns_can_be_named_by_number(tmp_path, header, pack):
    """A header is not read as a comment, and without one the first row is."""
    columns = ["body=4", "author=2", "permalink=3"]
    spool = spooled(tmp_path, pack(header + HEADLESS), columns=columns)
    assert [(one.id, one.author, one.body) for one in spool.all_comments()] == [
        (f"kq{n}aa", "gull", text) for n, text in enumerate(TEXTS)
    ]


def test_a_refusal_suggests_the_option_that_reads_the_file(tmp_path):
    """It picks the column with the most words."""
    [complaint] = spooled(tmp_path, csv_of(HEADLESS)).findings.complaints
    assert "such as --column body=4" in complaint
    assert bodies(spooled(tmp_path, csv_of(HEADLESS), columns=["body=4"])) == TEXTS


@pytest.mark.parametrize("pack", [table, lines, lambda things: workbook(rows_of(things))])
def test_a_named_column_beats_the_usual_one(tmp_path, pack):
    """It is matched in any case and spelling, and naming none switches a key off."""
    things = [{"text": "No", "Что сказано": text, "label": 1, "user": "a"} for text in TEXTS]
    spool = spooled(tmp_path, pack(things), columns=["text=что_сказано", "label="])
    assert [(one.body, one.label) for one in spool.all_comments()] == [(t, None) for t in TEXTS]


def test_a_named_column_may_be_in_an_inner_object_or_in_some_files_only(tmp_path):
    """The other files are read as usual."""
    inner = lines([{"said": {"it": {"words": TEXTS[0]}}}])
    spool = spooled(tmp_path, inner, f"text\n{TEXTS[1]}", columns=["body=said.it.words"])
    assert (bodies(spool), spool.problems) == (TEXTS[:2], 0)


def test_a_format_settles_what_the_content_leaves_open(tmp_path):
    """Here the first comment looks like JSON, and every one has a comma."""
    texts = ["{Yes}, it is", *(f"No, not {n}" for n in range(5))]
    spool = spooled(tmp_path, "\n".join(texts), columns=["body=1"], format="tsv")
    assert bodies(spool) == texts
