"""Read times as programs and spreadsheets write them."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from bot.comment import DAY, LATEST

CLOCK = re.compile(r"\d{1,2}:\d\d(?::[\d.]+)?(?: ?[ap]m)?", re.IGNORECASE)
_SERIALS = (38_000, 50_000)  # a spreadsheet's days from 2004 to 2036
_SERIAL_OF_1970 = 25_569
_EARLIEST = 1e9  # 2001, before Reddit
_COMPACT = re.compile(r"(20\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?(?:\.0)?")
_GROUPED = re.compile(r"\d{1,3}([,. '])\d{3}(?:\1\d{3}){2,}")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(?:20)?(\d\d)(?!\d)(.*)")


class Either(NamedTuple):
    """The two readings of a date such as 3/4/2024. One that the calendar lacks is None."""

    month_first: float | None
    day_first: float | None


def read_time(value: object) -> float | Either | None:
    """Give Unix time, or both readings of a date that ends in its year. UTC is the default."""
    if type(value) in (int, float) and _EARLIEST <= value <= LATEST:  # type: ignore[operator]
        return value  # type: ignore[return-value]
    text = " ".join(str(value).split())
    if match := _COMPACT.fullmatch(text):
        return _written(f"{match[1]}T{match[2] or '00'}")
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year, rest = match.groups()
        month_first, day_first = (
            _written(f"20{year}-{month:0>2}-{day:0>2}{rest}") if int(month) <= 12 else None
            for month, day in ((first, second), (second, first))
        )
        # Nobody who puts the month first writes dots.
        sure = mark == "." or month_first == day_first
        return day_first if sure else Either(month_first, day_first)
    try:
        number = float(
            re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text.replace(",", ".")
        )
    except ValueError:
        return _written(text)
    if type(value) is not int and _SERIALS[0] <= number < _SERIALS[1]:
        return round((number - _SERIAL_OF_1970) * DAY)
    for scale in (1, 1e3, 1e6, 1e9):
        # A small number in a cell is no time. Only a program's own JSON may count from 0.
        if (_EARLIEST if isinstance(value, str) or scale > 1 else 0) <= number / scale <= LATEST:
            return number / scale
    return None


def _written(text: str) -> float | None:
    try:
        time = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        try:
            time = _in_words(text)
        except (ValueError, ArithmeticError):
            return None
    seconds = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return seconds if 0 <= seconds <= LATEST else None


def _in_words(text: str) -> datetime:
    """Refuse what the library would guess: a part of the date, or a zone that is only named."""
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)
        return offset

    if not re.search(r"\d{4}|[A-Za-z]{3}", text):
        raise ValueError(text)
    text = re.sub(r"(?:GMT|UTC)(?=[+-])| \(.*\)$", "", text)  # JavaScript's GMT+0100 is ahead
    one, other = (
        parser.parse(text, default=datetime(year, day, day), dayfirst=False, tzinfos=zone)
        for year, day in ((2000, 1), (2004, 3))
    )
    if one != other:
        raise ValueError(text)
    return one
