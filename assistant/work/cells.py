"""Figures and dates as people write them in a column. One that could be read two ways is not read."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

FIGURE = re.compile(
    r"(?<![\w.])(?<!\w-)(?P<open>\()?(?P<sign>[-−–])?(?P<currency>[A-Z]{0,2}[$£€¥] ?|[A-Z]{3} (?=-?\d))?"
    r"(?P<inner>[-−])?(?P<digits>\d(?:\d|[.,'’\xa0\u202f](?=\d)| (?=\d{3}\b))*|\.\d+)"
    r"(?P<power>(?:e[-+]?|E[-+])\d\d?\b)?"
    r"(?: ?(?P<scale>k|thousand|million|bn|billion)\b)?(?(open)\))(?P<owed>-(?!\S))?"
    r"(?: ?(?P<unit>[$£€¥%]|[^\W\d]{1,9}\b))?"
)
_SCALES = {None: 1, "k": 1e3, "thousand": 1e3, "million": 1e6, "bn": 1e9, "billion": 1e9}
_SPACES = str.maketrans("'’\xa0\u202f", "    ")
_MOST_DIGITS = 15  # more is a reference, and would not be exact
_DATES = [
    *(
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y-%m",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d/%m/%y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d-%m-%Y",
    ),
    *(form for name in ("%b", "%B") for form in (f"%d {name} %Y", f"{name} %d, %Y", f"{name} %Y")),
    *("%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%d %b", "%d %B", "%b %d", "%B %d"),
]
_DAY_ZERO = date(1899, 12, 30)  # from which spreadsheets count days
NO_YEAR = 1904  # a leap year, for dates that give none


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str  # its currency or measure, if it gives one


def figures(cells: list[str], commas_likely: bool = False) -> list[Figure | None]:
    """`commas_likely` is for a file with semicolons, where 1.200 is as often a thousand as not."""
    found = [FIGURE.fullmatch(cell) for cell in cells]
    readings = [{mark: _value(each["digits"], mark) for mark in ".,"} if each else {} for each in found]
    sure = {mark for each in readings for mark in each if [*each.values()].count(None) == 1 and each[mark]}
    marks = sure if len(sure) == 1 else {".", ","} if commas_likely and not sure else {"."}
    column: list[Figure | None] = []
    for match, reading in zip(found, readings, strict=True):
        values = {value for mark in marks if (value := reading.get(mark)) is not None}
        if not match or len(values) != 1:
            column.append(None)
            continue
        sign = -1 if any(match[name] for name in ("open", "sign", "inner", "owed")) else 1
        amount = sign * float(values.pop() + (match["power"] or "")) * _SCALES[match["scale"]]
        column.append(Figure(amount, (match["currency"] or match["unit"] or "").strip()))
    return column


def dates(cells: list[str]) -> list[date | None] | None:
    """Nothing if it is no column of dates. 3/4/2027 is read only if other cells show which is the month."""
    forms = [form for form in _DATES if any(_date(cell, form) for cell in [*filter(None, cells)][:4])]
    readings = [[_date(cell, form) for cell in cells] for form in forms]
    readings = [each for each in readings if all(each)] or readings
    found = [{*each} - {None} for each in zip(*readings, strict=True)]
    if 2 * sum(map(bool, found)) < len([*filter(None, cells)]) or not found:
        return None
    return [each.pop() if len(each) == 1 else None for each in found]


def day_numbers(cells: list[str]) -> list[date | None] | None:
    """Dates from 1954 to 2064 that a spreadsheet saved without their format, such as 46391."""
    if not any(cells) or not all(re.fullmatch(r"[2-5]\d{4}(\.\d+)?", cell) for cell in filter(None, cells)):
        return None
    return [_DAY_ZERO + timedelta(int(cell[:5])) if cell else None for cell in cells]


def written(value: float) -> str:
    return f"{round(value, 9) + 0:.15g}"


def _value(digits: str, mark: str) -> str | None:
    """As Python writes it, if it is a number whose decimals follow that mark."""
    whole, _, decimals = digits.translate(_SPACES).partition(mark)
    first, *groups = whole.replace(",", " ").replace(".", " ").split(" ")
    grouped = not groups or (
        len(first) <= 3 and first[:1] not in "0" and len(groups[-1]) == 3 and {*map(len, groups)} <= {2, 3}
    )
    whole = first + "".join(groups)
    sound = grouped and (decimals or "0").isdigit() and len(whole) <= _MOST_DIGITS
    return f"{whole}.{decimals}" if sound else None


def _date(cell: str, form: str) -> date | None:
    if "%y" not in form.lower():
        cell, form = f"{cell} {NO_YEAR}", f"{form} %Y"
    with suppress(ValueError):
        return datetime.strptime(cell, form).date()
    return None
