"""Holds a query to the user's words and the table's cells, and its result to the query."""

from dataclasses import replace
from itertools import pairwise

from assistant.text.wording import stems
from assistant.work import cells, filters
from assistant.work.arithmetic import numbers_in
from assistant.work.briefs import Mismatch
from assistant.work.filters import keys
from assistant.work.naming import quoted_from
from assistant.work.quarantine import mention
from assistant.work.queries import Found, Query, sort_key
from assistant.work.tables import MONTHS, Table


def understood(stated: Query, table: Table, words: str, about: str) -> Query:
    """`words` hold no file names. `about` holds those of the files read, which say what a row is."""
    query = _tidied(stated, table, words)
    _check_nothing_ignored(query, table, words, about)
    return query


def verify(query: Query, table: Table, found: Found) -> None:
    if not found.counted and query.select != "count":
        raise Mismatch("No row passes those filters.")
    if query.select == "list":
        places = [place for (place,) in found.rows]
        values = [table.columns[query.sort[0]].values[n] for n in places] if query.sort else []
        order = [sort_key(each) if isinstance(each, str) else each for each in values]
        pairs = pairwise(order[::-1] if "desc" in query.sort[1:] else order)
        if sorted(places) != found.counted or any(a > b for a, b in pairs):
            raise Mismatch("The rows did not come out in order.")
        listed = table.columns.get(query.column)
        chosen = query.limit or any(each.column != query.column for each in query.where)
        repeats = listed and listed.kind == "text" and len({listed.cells[n] for n in places}) < len(places)
        if repeats and not chosen and len(table.columns) > 1 and not query.sort:
            raise Mismatch(f"That would only repeat each {query.column}, with no figure for it.")


def _tidied(query: Query, table: Table, words: str) -> Query:
    """Without the parts that can mean nothing."""
    if query.select == "list":
        query = replace(query, also="", then="")
    elif query.select == "count":
        query = replace(query, also="")
    if any((each.column, each.test, len(each.values)) == (query.group_by, "is", 1) for each in query.where):
        query = replace(query, group_by="")
    ranked = query.limit and query.select in ("sum", "count", "average")  # as in "who spent the most"
    if not (ranked or filters.names_column(query.group_by, keys(words))):
        query = replace(query, group_by="")
    if query.limit == 1 and not query.sums and table.columns[query.sort[0]].kind == "text":
        query = replace(query, limit=0)  # nobody asks for just the first in the alphabet
    if query.sums and not query.group_by:
        query = replace(query, sort=(), limit=0)
    then = quoted_from(words, query.then) if len(query.sums) == 1 and not query.group_by else ""
    compared = {value for each in query.where for value in each.values}
    return replace(query, then=then if numbers_in(then) and not numbers_in(then) & compared else "")


def _check_nothing_ignored(query: Query, table: Table, words: str, about: str) -> None:
    said = keys(words)
    used = {query.group_by, query.times, *query.sort[:1], *(each.column for each in query.where)}
    used |= {query.column} if query.sums != ["count"] else set()
    values = [value for each in query.where for value in each.values]
    texts = " ".join(cells.written(each) if isinstance(each, float) else each for each in values)
    days = [
        str(day) for each in query.where if table.columns[each.column].kind == "date" for day in each.values
    ]
    months = " ".join(MONTHS[int(day[5:7]) - 1] for day in days)
    covered = keys(" ".join([texts, months, query.then, *table.columns, *table.left_out]))
    for column in table.columns.values():
        covered |= set.intersection(*map(keys, {*column.cells}))  # true of every row
    for name, named in filters.named_cells(table, words).items():
        if cell := next((each for each in named if keys(each) & said - covered), None):
            raise Mismatch(f"The request names “{mention(cell)}”, and no filter on {name} uses it.")
    if left := [word for word in words.split() if keys(word) & filters.proper(words) - covered - keys(about)]:
        raise Mismatch(f"The request names “{mention(left[0].strip('.,?!'))}”, and no row has that.")
    for name, column in table.columns.items() if table.heading else ():
        # A column that says what each row is, as "guest" does, is named in any request about the rows.
        idle = column.kind == "text" and len({*column.cells}) == len(column.cells) > 2
        idle = idle or (query.select == "list" and query.column == "*" and column.kind != "text")
        if not (idle or name in used) and filters.names_column(name, said - keys(" ".join([about, *used]))):
            raise Mismatch(f"The request names the {name} column, and the query does not use it.")
    numbers = numbers_in(" ".join(["1", texts, str(query.limit), query.then, *used, *covered]))
    if unused := numbers_in(words) - numbers:
        raise Mismatch(
            f"The request has the number {cells.written(min(unused))}, and the query does not use it."
        )
    for part in ("average", "median", "sort"):
        if stems(part) <= said - covered and part not in (*query.sums, "sort" * bool(query.sort)):
            raise Mismatch(f"The request says “{part}”, and the query has no {part}.")
