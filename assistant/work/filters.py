"""The filters that a request's words allow. Offered any others, a small model adds them unasked."""

from datetime import date
from typing import Any

from assistant.text.wording import folded, names, stems, terms
from assistant.work import cells
from assistant.work.arithmetic import numbers_in
from assistant.work.briefs import Mismatch, one_of, row
from assistant.work.quarantine import mention
from assistant.work.queries import EQUALS, SUMS, TESTS
from assistant.work.steps import Fields
from assistant.work.tables import MONTHS, Column, Table

_MOST = 4
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "x", ""}  # people put these in their own words
_MONTHS = {stem: month.lower() for month in MONTHS for stem in stems(f"{month} {month[:3]}")}
_OWN_WORDS = stems(" ".join(f"{name} {said}" for name, (said, _) in SUMS.items()))  # as in "Total Wine"


def keys(text: str) -> set[str]:
    """The form in which words and cells are compared."""
    return {_MONTHS.get(stem, stem) for stem in stems(text)}


def proper(words: str) -> set[str]:
    """The keys of its names and months."""
    return keys(" ".join(names(words))) | (keys(words) & {*_MONTHS.values()} - {"may"})


def names_column(column: str, said: set[str]) -> bool:
    """Also within a longer word, as "paid" is in "unpaid"."""
    return any(word == key or (len(key) > 3 and word.endswith(key)) for key in keys(column) for word in said)


def named_cells(table: Table, words: str) -> dict[str, list[str]]:
    """By column, the cells that the words name: whole, or by a name or a month in them."""
    said, own = keys(words), proper(words)
    idle = _OWN_WORDS | keys(" ".join(table.columns))
    found = {}
    for name, column in table.columns.items():
        known = {cell: keys(cell) for cell in column.cells}
        telling = said - idle - set.intersection(*known.values())
        found[name] = [c for c, key in known.items() if key & telling and (key <= said or key & own)]
    return {name: named for name, named in found.items() if named and table.columns[name].kind == "text"}


def schema(table: Table, words: str) -> Fields:
    said, numbers, named = keys(words), sorted(numbers_in(words)), named_cells(table, words)
    offered = []
    for name, column in table.columns.items():
        known, values = [*dict.fromkeys(column.cells)], dict[str, object]()
        if column.kind == "number" and (amounts := _amounts(table, name, numbers, said)):
            values = {"enum": [int(each) if each.is_integer() else each for each in amounts]}
        elif column.kind == "date" and numbers:
            values = {"type": "string"}
        elif column.kind == "text":
            texts = _texts(known, words)
            if {*map(folded, known)} <= _YES_OR_NO and (not named or names_column(name, said)):
                texts = known
            values = one_of(*texts) if texts else {}
        if values:
            offered.append(row(one_of(name), one_of(*EQUALS if column.kind == "text" else TESTS), values))
    if not offered:
        return {"const": []}
    return {
        "type": "array",
        "items": {"anyOf": offered},
        "minItems": min(len(named), _MOST),
        "maxItems": _MOST,
    }


def each_once(where: list[list[Any]]) -> list[list[Any]]:
    """A small model goes on to use the same word of the request again, often the other way round."""
    first: dict[object, list[Any]] = {}
    for name, test, value in where:
        key = value if not isinstance(value, str) else name if folded(value) in _YES_OR_NO else (name, value)
        first.setdefault(key, [name, test, value])
    return [*first.values()]


def matching(column: Column, test: str, value: float | str, words: str) -> list[float | str]:
    """The values in its column that a filter's value stands for."""
    if not isinstance(value, str):
        return [float(value)]
    known = [str(each) for each in dict.fromkeys(column.values) if each is not None]
    found = [each for each in known if folded(mention(each)) == folded(value)]
    if column.kind == "date":
        if value in words and len(value) == len("2027") and test in EQUALS:
            found = [each for each in known if each.startswith(value)]
        else:
            found = [_day(value, known, words)]
    found = found or [each for each in known if keys(value) and keys(value) <= keys(each)]
    if not found:
        raise Mismatch(f"No row has “{mention(value)}”.")
    return [*found]


def _texts(known: list[str], words: str) -> list[str]:
    """The cells that the words name, and the words that are part of a cell."""
    said, held = keys(words), {key for cell in known for key in keys(cell)} - _OWN_WORDS
    texts = [mention(cell) for cell in known if keys(cell) and keys(cell) <= said & held]
    texts += [word for word in terms(words) if keys(word) <= held - keys(" ".join(texts))]
    texts += [cell for cell in known if len(cell) == 1 and cell.isupper() and cell in words.split()]
    return texts or [mention(cell) for cell in known if names_column(cell, said - _OWN_WORDS)]


def _day(value: str, known: list[str], words: str) -> str:
    """Its year must be the user's, or the table's only one."""
    try:
        day = date.fromisoformat(value)
    except ValueError:
        raise Mismatch("A date must be written as 2027-01-31.") from None
    numbers, years = numbers_in(words), {int(each[:4]) for each in known}
    day = day.replace(year=min(years)) if years == {cells.NO_YEAR} else day
    month = MONTHS[day.month - 1].lower() in keys(words) or day.month in numbers
    if not (day.day in numbers and month and (day.year in numbers or years == {day.year})):
        raise Mismatch(f"The request does not name the date {day}.")
    return day.isoformat()


def _amounts(table: Table, name: str, numbers: list[float], said: set[str]) -> list[float]:
    """A number belongs to a column that is named or whose figures span it, if there is such a column."""
    figures = {
        other: [value for value in column.values if isinstance(value, float)] or [0.0]
        for other, column in table.columns.items()
        if column.kind == "number"
    }

    def fits(number: float, other: str) -> bool:
        return names_column(other, said) or min(figures[other]) <= number <= max(figures[other])

    amounts = [n for n in numbers if fits(n, name) or not any(fits(n, other) for other in figures)]
    return amounts + [0.0] * (names_column(name, said) and min(figures[name]) <= 0)  # as in "out of stock"
