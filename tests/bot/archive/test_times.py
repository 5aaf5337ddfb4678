"""Times as programs and spreadsheets write them."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.archive.times import read_time
from tests.archives import spooled, table

NOON = datetime(2024, 1, 1, 12, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-01T12:00:00Z", "2024-01-01 14:00+02:00", "2024/1/1 12:00:00 UTC", "1.7041104e9",
        " 1704110400,0", "1,704,110,400", 1704110400000, "1704110400000000000", "45292.5", 45292.5,
        "45292,5", "202401011200", "1/1/24 12:00 PM", "01.01.2024 12:00", "Jan 1, 2024 12:00",
        "Mon Jan 01 2024 13:00:00 GMT+0100 (CET)", "Mon, 01 Jan 2024 12:00:00 GMT",
    ],
)  # fmt: skip
def test_a_time_reads_however_it_is_spelt(written):
    """It is in UTC unless it says otherwise."""
    assert read_time(written) == NOON


@pytest.mark.parametrize("written", [20240101, "20240101", "45292", "1 January 2024"])
def test_a_date_is_its_first_moment(written):
    """None of these is a number of seconds."""
    assert read_time(written) == NOON - 43_200


@pytest.mark.parametrize(
    "written", ["12", "2024", "2024-01", "12:30", "May", "2 days ago", "2024-01-01 12:00 EST", True]
)
def test_nothing_is_guessed_of_a_part_of_a_time(written):
    """A zone that is only named can be any of several."""
    assert read_time(written) is None


@settings(max_examples=25)
@given(
    days=st.lists(st.dates(datetime(2006, 1, 1).date(), datetime(2030, 1, 1).date()), min_size=1),
    order=st.sampled_from([("%m/%d/%Y", "month-first"), ("%d-%m-%y", "day-first")]),
)
def test_a_columns_order_comes_from_any_date_or_from_the_user(tmp_path_factory, days, order):
    """Where no date shows it, there is one message, and no time is wrong."""
    data = table([{"text": "Hi", "date": day.strftime(order[0])} for day in days])
    right = [datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() for day in days]
    folder = tmp_path_factory.mktemp("dates")
    assert [one.created for one in spooled(folder, data, dates=order[1]).all_comments()] == right
    spool = spooled(folder, data)
    shown = [any(one.day > 12 for one in days) or day.day == day.month for day in days]
    known = [time if sure else None for time, sure in zip(right, shown, strict=True)]
    assert [one.created for one in spool.all_comments()] == known
    assert ["--dates" in one for one in spool.findings.complaints] == [True] * (None in known)


def test_a_date_against_its_columns_order_is_named(tmp_path):
    """Its comment is kept without it."""
    spool = spooled(tmp_path, "text,date\nA,3/15/2024\nB,15/3/2024")
    assert spool.findings.complaints[0].endswith(":3: '15/3/2024' is no month-first date")
    assert (spool.coverage().comments, spool.coverage().time) == (2, 1)
