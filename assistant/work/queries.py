"""A read-only query on a table, and running it in SQLite."""

import sqlite3
import statistics
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from assistant.work.quarantine import mention
from assistant.work.steps import Stuck
from assistant.work.tables import Table

SUMS = {  # each with its name in a read-back, and its SQL
    "sum": ("total", "SUM({0})"),
    "average": ("average", "AVG({0})"),
    "median": ("median", "MEDIAN({0})"),
    "min": ("smallest", "MIN({0})"),
    "max": ("largest", "MAX({0})"),
    "range": ("range", "MAX({0}) - MIN({0})"),
    "count": ("number", "COUNT(*)"),
}
TESTS = {"is": "IN", "is not": "NOT IN", "over": ">", "under": "<", "at least": ">=", "at most": "<="}
EQUALS = ("is", "is not")


@dataclass(frozen=True)
class Filter:
    column: str
    test: str
    values: tuple[float | str, ...]  # a row passes "is" with any of them


@dataclass(frozen=True)
class Query:
    select: str  # one of SUMS, "list", or "none" if the request is not about rows
    column: str = "*"
    where: list[Filter] = field(default_factory=list)
    group_by: str = ""
    sort: Sequence[str] = ()  # a column, and "asc" or "desc"
    limit: int = 0
    times: str = ""  # a column to multiply by
    also: str = ""  # a second of SUMS
    then: str = ""  # the user's words for a sum to do with the result

    @property
    def sums(self) -> list[str]:
        return [each for each in dict.fromkeys((self.select, self.also)) if each in SUMS]


@dataclass(frozen=True)
class Found:
    counted: list[int]  # the rows that passed the filters
    rows: list[tuple[Any, ...]]  # of a list: a row's place. Otherwise: a group's first row, and each sum.


def run(query: Query, table: Table) -> Found:
    """No outside text is ever part of the SQL: columns go by number, and values are bound."""
    names = {name: f"c{n}" for n, name in enumerate(table.columns)}
    tests, bound = ["1"], [value for each in query.where for value in each.values]
    for each in query.where:
        test = TESTS[each.test]
        name = names[each.column]
        # A row whose cell cannot be read is kept, so that it is named below.
        tests.append(f"({name} IS NULL OR {name} {test} ({', '.join('?' * len(each.values))}))")
    chosen = f"FROM t WHERE {' AND '.join(tests)}"
    amount = " * ".join(names[name] for name in (query.column, query.times) if name in names)
    picked = ", ".join(["MIN(n)", *(SUMS[each][1].format(amount) for each in query.sums)])
    group, order = f"GROUP BY {names[query.group_by]}" if query.group_by else "", "1"
    if query.sort:
        key = (
            "2"
            if query.sums and query.sort[0] != query.group_by
            else f"{names[query.sort[0]]} COLLATE folded"
        )
        order = f"{key} {'DESC' if query.sort[1] == 'desc' else 'ASC'}, 1"
    with closing(sqlite3.connect(":memory:")) as database:
        median: Callable[[], Any] = _Median
        database.create_aggregate("median", 1, median)
        database.create_collation(
            "folded", lambda a, b: (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b))
        )
        database.execute(f"CREATE TABLE t (n, {', '.join(names.values())})")
        rows = zip(range(len(table.lines)), *(each.values for each in table.columns.values()), strict=True)
        database.executemany(f"INSERT INTO t VALUES (?{', ?' * len(names)})", rows)
        counted = [n for (n,) in database.execute(f"SELECT n {chosen}", bound)]
        _name_unreadable(query, table, counted)
        sql = f"SELECT {picked if query.sums else 'n'} {chosen} {group} ORDER BY {order}"
        return Found(counted, database.execute(sql, bound).fetchall())


def sort_key(text: str) -> str:
    """So that "Émile" comes before "zoe"."""
    return unicodedata.normalize("NFKD", text).casefold()


def _name_unreadable(query: Query, table: Table, counted: list[int]) -> None:
    summed = [query.column, query.times] if {*query.sums} - {"count"} else []
    used = [*summed, query.group_by, *query.sort[:1], *(each.column for each in query.where)]
    for name, column in table.columns.items():
        for n in counted if name in used else ():
            if column.values[n] is None:
                label, cell = mention(table.labels[n]), mention(column.cells[n])
                where = f"the row “{label}”" if label else f"row {n + 1}"
                what = f"It says “{cell}”." if cell else "It is empty."
                raise Stuck(f"I can't read the {name} in {where}, so I have no answer. {what}")
        units = sorted({column.units[n] for n in counted if column.units} - {""})
        if name in summed and len({unit.lower().removesuffix("s") for unit in units}) > 1:
            raise Stuck(f"Those figures are in different units: {' and '.join(units[:3])}.")


class _Median(list[float]):
    def step(self, value: float) -> None:
        self.append(value)

    def finalize(self) -> float:
        return statistics.median(self)
