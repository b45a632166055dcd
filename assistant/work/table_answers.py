"""Answers from a table: the model states a query, and code checks it, runs it and says what it counted."""

from dataclasses import dataclass
from pathlib import PurePath

from assistant.work import arithmetic, briefs, cells, naming, queries, query_checks, tables
from assistant.work.abilities import CUT_SHORT
from assistant.work.briefs import Mismatch
from assistant.work.quarantine import mention
from assistant.work.queries import EQUALS, SUMS, Found, Query
from assistant.work.query_form import BRIEF, Form
from assistant.work.readback import stated
from assistant.work.steps import Call, Fields, Result, Steps, Stuck
from assistant.work.sum_wording import worked_out
from assistant.work.tables import Table

_OF_DATES = {"over": "is after", "under": "is before", "at least": "is from", "at most": "is up to"}
_READ_OUT = 12  # items of a list


@dataclass(frozen=True)
class Answer:
    text: str  # to be saved
    line: str  # to be spoken


def answer(words: str, files: dict[str, str], saved: bool, given: Fields) -> Steps[Answer | None]:
    """Nothing if the files are prose, or the request is not about rows. `given` is a template's query."""
    if not (table := _table(files)):
        return None
    words, about = " ".join(naming.without_names(words).split()), " ".join(files)

    def checked(wanted: Query) -> tuple[Query, Found] | None:
        if wanted.select == "none":
            return None
        query = query_checks.understood(wanted, table, words, about)
        if any(text.endswith(CUT_SHORT) for text in files.values()):
            raise Stuck(tables.TOO_LONG)
        copies = [Query("list"), *[Query("list", "item")] * (not table.heading)]
        if saved and query in copies:
            raise Mismatch("That would only copy the file, with no sort or filter.")
        query_checks.verify(query, table, found := queries.run(query, table))
        return query, found

    numeric = [name for name, each in table.columns.items() if each.kind == "number"]
    if given and len(numeric) == 1:
        ran = checked(Query(given["select"], numeric[0]))
    else:
        form = Form(table, words)
        text = f"{form.heading}\n{words}"
        ran = yield from briefs.state(BRIEF, text, form.schema, lambda reply: checked(form.read(reply)))
    if not ran:
        return None
    query, found = ran
    result = (_summed if query.sums else _listed)(query, table, found)
    if not query.then:
        return result
    formula = yield from arithmetic.expression(f"The figure is {result.text}. Work out: {query.then}")
    value: Result = yield Call("calculate", {"expression": formula})
    if not value.ok:
        raise Stuck(value.text)
    return Answer(value.text, f"{result.line} {worked_out(formula, value.text, query.then)}")


def _table(files: dict[str, str]) -> Table | None:
    """Several files are one table if they have the same headings, or none."""
    headed = all(PurePath(name).suffix.lower() in (".csv", ".tsv") for name in files)
    found = [tables.read(text.removesuffix(CUT_SHORT), headed) for text in files.values()]
    whole = [each for each in found if each]
    if len(found) == 1 or not whole:
        return next(iter(whole), None)
    if len(whole) < len(found) or len({each.heading for each in whole}) > 1:
        raise Stuck("Those files are not laid out alike, so I can't put their rows together.")
    lines = [whole[0].heading, *(line for each in whole for line in each.lines)]
    return tables.read("\n".join(lines), bool(lines[0]))


def _listed(query: Query, table: Table, found: Found) -> Answer:
    places = [place for (place,) in _limited(query, table, found)]
    items = table.labels if any(table.labels) and query.sort else table.lines
    if query.column != "*" or len(table.columns) == 1:
        items = table.columns.get(query.column, next(iter(table.columns.values()))).cells
    # Sorting a file keeps its rows whole, whichever column the model looked at.
    whole = query.column == "*" or not table.heading or (query.sort and len(places) == len(table.lines))
    lines = [table.heading, *(table.lines[n] for n in places)] if whole else [items[n] for n in places]
    by = table.columns[query.sort[0]] if query.sort else None
    figures = by.cells if by and by.kind == "number" and by.cells is not items else []
    spoken = [mention(items[n]) + (f" ({mention(figures[n])})" if figures else "") for n in places]
    line = f"Of {_counted(query, table, found)}{_order(query, table)}: {_some(spoken)}."
    return Answer("\n".join(filter(None, lines)), line)


def _summed(query: Query, table: Table, found: Found) -> Answer:
    rows, counted = _limited(query, table, found), _counted(query, table, found)
    of = " times ".join(filter(None, (query.column, query.times))) if table.heading else ""
    what = " and ".join(SUMS[each][0] for each in query.sums)
    if query.sums == ["range"] and len(found.counted) == 2:
        what = "difference" + " in" * bool(of)
    what += f" {of}" if of and query.sums != ["count"] else ""
    values = [", ".join(map(cells.written, row[1:])) for row in rows]
    if query.group_by:
        groups = table.columns[query.group_by].cells
        pairs = [(groups[row[0]], value) for row, value in zip(rows, values, strict=True)]
        spoken = [f"{mention(group)} {value}" for group, value in pairs]
        line = f"The {what} for each {query.group_by} in {counted}{_order(query, table)}: {_some(spoken)}."
        return Answer("\n".join(f"{group}: {value}" for group, value in pairs), line)
    if query.sums == ["count"]:
        return Answer(values[0], stated(f"the number of rows{_where(query)}", values[0]))
    line = stated(f"the {what} {'in' if of else 'of'} {counted}", values[0])
    if query.sums in (["min"], ["max"]) and not query.times:
        at = [n for n in found.counted if table.columns[query.column].values[n] == rows[0][1]]
        if labels := [mention(table.labels[n]) for n in at if table.labels[n]]:
            line = f"{line[:-1]}, for {_some(labels)}."
    each = [f"{SUMS[name][0]}: {cells.written(v)}" for name, v in zip(query.sums, rows[0][1:], strict=True)]
    return Answer("\n".join(each) if each[1:] else values[0], line)


def _limited(query: Query, table: Table, found: Found) -> list[tuple[int, ...]]:
    """Rows that tie with the last are kept, or the first in the file would pass for the only winner."""
    rows = found.rows
    if not query.limit:
        return rows
    by_sum = query.sums and query.sort[0] != query.group_by
    ranks = [row[1] if by_sum else table.columns[query.sort[0]].values[row[0]] for row in rows]
    return [row for row, rank in zip(rows, ranks, strict=True) if rank in ranks[: query.limit]]


def _counted(query: Query, table: Table, found: Found) -> str:
    count = len(found.counted)
    rows = "the one row" if count == 1 else f"{'the' if query.where else 'all'} {count} rows"
    left_out = " and ".join(f"“{mention(line)}”" for line in table.left_out[:3])
    return rows + _where(query) + f" (leaving out {left_out})" * bool(left_out)


def _where(query: Query) -> str:
    tests = []
    for each in query.where:
        values = [cells.written(v) if isinstance(v, float) else mention(v) or "empty" for v in each.values]
        test = each.test if each.test in EQUALS else f"is {each.test}"
        if isinstance(each.values[0], str):  # only a date is text that can be over or under another
            test = _OF_DATES.get(each.test, test)
        tests.append(f"{each.column} {test} {_some(values, ' or ')}")
    return f" where {' and '.join(tests)}" * bool(tests)


def _order(query: Query, table: Table) -> str:
    if not query.sort:
        return ""
    name, way = query.sort
    kind = "number" if query.sums and name != query.group_by else table.columns[name].kind
    ways = {"number": ("lowest", "highest"), "date": ("earliest", "latest"), "text": ("A to Z", "Z to A")}
    order = ways[kind][way == "desc"] + " first" * (kind != "text" and not query.limit)
    return f", {'the ' * bool(query.limit)}{order}" + f" by {name}" * (bool(table.heading) and not query.sums)


def _some(items: list[str], between: str = ", ") -> str:
    return between.join(items[:_READ_OUT]) + f" and {len(items) - _READ_OUT} more" * (len(items) > _READ_OUT)
