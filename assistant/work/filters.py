"""The filters that a request's words allow. Offered any others, a small model adds them unasked."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import product

from assistant.text.wording import folded, names, stems, terms
from assistant.work import cells
from assistant.work.arithmetic import numbers_in
from assistant.work.quarantine import mention
from assistant.work.queries import EQUALS, SUMS, TESTS, Filter
from assistant.work.tables import MONTHS, Column, Table

_MOST_NUMBERS = 6  # of a request that can be compared with
_SIGNS = TESTS | {"is": "=", "is not": "!="}
_YES, _NO = {"yes", "y", "true", "x"}, {"no", "n", "false", ""}  # people put these in their own words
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


def offered(table: Table, words: str) -> dict[str, Filter]:
    """Each filter, by the way that it is written in SQL."""
    said, numbers = keys(words), sorted(numbers_in(words))[:_MOST_NUMBERS]
    named, found = named_cells(table, words), {}
    for name, column in table.columns.items():
        known, tests = [*dict.fromkeys(column.cells)], [*TESTS]
        values: Sequence[float | str]
        if column.kind == "number":
            values = _amounts(table, name, numbers, said)
        elif column.kind == "date":
            values = _days(column, numbers, said)
        elif not is_yes_or_no(column):
            values, tests = _texts(known, words), [*EQUALS]
        elif names_column(name, said):
            values, tests = known, ["is"]
        else:  # "still owed" may mean that paid is no, but offered a yes, the model takes it for any total
            values, tests = [cell for cell in known if folded(cell) in _NO and not named], ["is"]
        for value in values:
            written = f"'{value}'" if isinstance(value, str) else f"{value:.15g}"
            whole_year = column.kind == "date" and len(str(value)) == len("2027")
            matching = _matching(column, value)
            for test in EQUALS if whole_year else tests:
                found[f"{name} {_SIGNS[test]} {written}"] = Filter(name, test, matching)
    return found


def fewest(table: Table, words: str) -> int:
    """How many filters it takes to use every cell that the words name."""
    said = keys(words)
    return sum(
        max(1, sum(keys(cell) <= said for cell in named)) for named in named_cells(table, words).values()
    )


def is_yes_or_no(column: Column) -> bool:
    return {*map(folded, column.cells)} <= _YES | _NO


def merged(chosen: list[Filter], table: Table) -> list[Filter]:
    """A small model goes on to use the same word of the request again, often the other way round."""
    first: dict[object, Filter] = {}
    for each in chosen:
        if isinstance(each.values[0], float):  # a number is used once, whatever the column
            first.setdefault(each.values, each)
        elif is_yes_or_no(table.columns[each.column]):
            first.setdefault(each.column, each)
        else:
            first.setdefault((each.column, each.values), each)
    values: dict[tuple[str, str], tuple[float | str, ...]] = {}
    for each in first.values():
        before = values.get((each.column, each.test), ()) if each.test in EQUALS else ()
        values[each.column, each.test] = tuple(dict.fromkeys((*before, *each.values)))
    return [Filter(*key, found) for key, found in values.items()]


def _matching(column: Column, value: float | str) -> tuple[float | str, ...]:
    """The values in its column that a filter's value stands for."""
    if not isinstance(value, str):
        return (float(value),)
    known = [str(each) for each in dict.fromkeys(column.values) if each is not None]
    if column.kind == "date":
        return tuple(each for each in known if each.startswith(value)) or (value,)  # it may be just a year
    found = [each for each in known if folded(mention(each)) == folded(value)]
    return tuple(found or [each for each in known if keys(value) <= keys(each)] or [value])


def _texts(known: list[str], words: str) -> list[str]:
    """The cells that the words name, and the words that are part of a cell."""
    said, held = keys(words), {key for cell in known for key in keys(cell)} - _OWN_WORDS
    texts = [mention(cell) for cell in known if keys(cell) and keys(cell) <= said & held]
    texts += [word for word in terms(words) if keys(word) <= held - keys(" ".join(texts))]
    texts += [cell for cell in known if len(cell) == 1 and cell.isupper() and cell in words.split()]
    return texts or [mention(cell) for cell in known if names_column(cell, said - _OWN_WORDS)]


def _days(column: Column, numbers: list[float], said: set[str]) -> list[str]:
    """The years and days that the words could name. A year must be the user's, or the table's only one."""
    whole = [int(each) for each in numbers if each.is_integer()]
    held = {int(str(each)[:4]) for each in column.values if each}
    named = [each for each in whole if 1000 <= each <= date.max.year]
    years = held if held == {cells.NO_YEAR} or (len(held) == 1 and not named) else named
    months = [n for n, month in enumerate(MONTHS, 1) if month.lower() in said] or whole
    found = [str(year) for year in named if year in held]
    for parts in product(years, months, whole):
        with suppress(ValueError, OverflowError):
            found.append(date(*parts).isoformat())
    return found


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
