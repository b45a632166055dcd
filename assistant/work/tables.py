"""Reads CSV, JSON records, Markdown tables and plain lists into columns."""

import csv
import io
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile

from assistant.text.wording import terms
from assistant.times import days
from assistant.work import cells
from assistant.work.cells import FIGURE
from assistant.work.quarantine import mention
from assistant.work.steps import Stuck

TOO_LONG = "That file is too long for me to read all of it."
MONTHS = [month.title() for month in days.MONTHS]
_MOST_LINES, _MOST_COLUMNS = 1000, 30  # more would hold up the conversation
_MOST_TITLES = 12  # rows above the headings
_TOTALS = ("total", "totals", "subtotal", "sum", "average")
_MONTH = f"(?:{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})"
_NOT_FIGURES = re.compile(  # in a list: its own numbering, dates, clock times, references and asides
    r"^\d+[.)] |^[-*•] |(?P<date>\b\d{1,4}([-/.])\d\d?\2\d{1,4}\b|\b\d{4}-\d\d\b"
    rf"|(?:^|(?<=^. )|(?<=[a-z]{{2}} ))\d\d? {_MONTH}(?: 20\d\d(?=.*\d|$))?\b)"
    rf"|\b{_MONTH} \d\d?\b(?=.*\d)|^20[1-3]\d,|\b\d\d?[/:]\d\d\b|\b\d+(?:st|nd|rd|th)\b|#\d+"
    r"|\(20\d\d\)|(?<=\d) ?\([^()]*\)",
    re.I,
)


@dataclass
class Column:
    kind: str  # "number", "date" or "text"
    cells: list[str]  # as written
    values: list[float | str | None]  # None where a cell cannot be read; dates are in ISO form
    units: list[str] = field(default_factory=list)


@dataclass
class Table:
    columns: dict[str, Column]
    lines: list[str]  # each row as it is to be saved
    heading: str = ""  # the line above them; a plain list has none
    left_out: list[str] = field(default_factory=list)  # a title, and the file's own totals

    @property
    def labels(self) -> list[str]:
        """What each row is called: its cell in the column that best tells rows apart."""
        named = [each for each in self.columns.values() if each.kind != "number"]
        best = max(named, key=lambda each: (each.kind == "text", len({*each.cells})), default=None)
        return best.cells if best else [""] * len(self.lines)


def read(text: str, has_headings: bool = False) -> Table | None:
    """Nothing if it is prose. `has_headings` is for a file that is named as a CSV."""
    text = "".join(line for line in text.splitlines(keepends=True) if not line.startswith("```"))
    lines = [line.strip(" ") for line in text.splitlines() if any(map(str.isalnum, line))]
    lines = [line for line in lines if not line.startswith("sep=")]
    if len(lines) > _MOST_LINES:
        raise Stuck(TOO_LONG)
    if grid := _grid(text, lines, has_headings):
        rows, mark, titles = grid
        table = _without_totals(rows, mark)
        table.left_out += titles
        return table
    if has_headings and len(lines) == 1 and re.fullmatch(r"[^\d,;\t]+([,;\t](?! )[^\d,;\t]*)+", lines[0]):
        raise Stuck("That file has only one line, which looks like headings with no rows under them.")
    prose = sum(line.endswith((".", "?", "!")) or len(line) > 200 for line in lines)
    broken_json = '{"' in text or (text.lstrip().startswith(("{", "[")) and '"' in text)
    if 2 * prose > len(lines) or not lines or broken_json:
        return None
    return _listed(text, lines, has_headings)


def _grid(text: str, lines: list[str], has_headings: bool) -> tuple[list[list[str]], str, list[str]] | None:
    """Its rows, headings first, what parts their cells, and the titles above them."""
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        records = json.loads(text)
        names = [*dict.fromkeys(name for record in records for name in record.keys())]  # noqa: SIM118
        if names:
            values = ([record.get(name) for name in names] for record in records)
            return [names, *(["" if each is None else str(each) for each in row] for row in values)], ",", []
    for mark in "\t|;,":
        marked = [line.strip("|") + "\n" for line in lines if mark in line or mark != "|"]
        with suppress(csv.Error):
            rows = [[cell.strip() for cell in row] for row in csv.reader(marked, delimiter=mark)]
            rows = [*dropwhile(lambda row: len(row) == 1 and row[0].startswith("#"), rows)]
            top = _heading_row(rows) if has_headings or mark == "\t" else 0
            titles, rows = [" ".join(filter(None, row)) for row in rows[:top]], rows[top:]
            if len(rows) < 2 or len(rows[0]) < 2 or 2 * sum(len(row) > 1 for row in rows) <= len(rows):
                continue
            figured = any(FIGURE.fullmatch(cell) for row in rows[1:] for cell in row)
            if _may_head(rows[0]) and (has_headings or figured or mark in "\t|"):
                return rows, mark, titles
    return None


def _may_head(row: list[str]) -> bool:
    numbers = [cell for cell in row if cell[:1].isdigit() or FIGURE.fullmatch(cell)]
    return len(numbers) != 1 and all(len(cell) == 4 and cell[:2] == "20" for cell in numbers)


def _heading_row(rows: list[list[str]]) -> int:
    """Spreadsheets and banks put a title, an account or groups of columns above it, in half-empty rows."""
    filled = [len([*filter(None, row)]) for row in rows]
    width = max(filled, default=0)
    for n, row in enumerate(rows[:-1][: _MOST_TITLES + 1]):
        if 2 * filled[n] > width and (filled[n] == width or _may_head(row)):
            titled = n and rows[0][0] and (max(filled[:n]) == 1 or not _may_head(rows[n + 1]))
            return n if titled and _may_head(row) else 0
    return 0


def _listed(text: str, lines: list[str], has_headings: bool) -> Table:
    if len(lines) == 1 and ", " in lines[0]:
        lines = lines[0].split(", ")
    if len(parts := text.strip().splitlines()) > 2 and not parts[-2].strip("-=_ ") and parts[-2].strip():
        lines[-1] = f"{lines[-1]} total"  # it stands alone under a rule
    left_out = [line for line in lines if line.startswith("# ") or line.startswith("## ") or line[-1] == ":"]
    lines = [line for line in lines if line not in left_out] or lines
    rows = [_parted(line) for line in lines]
    figured = 2 * sum(bool(row[1]) for row in rows) >= len(rows)
    year = len(rows[0][1]) == 4 and "2015" < rows[0][1] < "2040" and rows[0][0]
    apart = f"{lines[0]}\n\n" in text or all(any(mark in row[1] for mark in "$£€") for row in rows[1:])
    if len(rows) > 1 and ((year and apart) if rows[0][1] else figured):
        left_out, lines, rows = [*left_out, lines[0]], lines[1:], rows[1:]
    if not figured and has_headings and lines[1:] and not left_out:
        return _table([[line] for line in lines], ",", lines[1:])
    if not figured:
        return Table({"item": _column([line.lstrip("-*• ") for line in lines])}, lines, "", left_out)
    wanted = [n for n in (0, 1, 2) if n == 1 or any(row[n] for row in rows)]
    grid = [[row[n] for n in wanted] for row in [["item", "amount", "date"], *rows]]
    table = _without_totals(grid, "", lines)
    table.left_out += left_out
    return table


def _parted(line: str) -> list[str]:
    """A line of a list as its words, its figure and its date. With two figures, the line is the cell."""
    day = next((each["date"] for each in _NOT_FIGURES.finditer(line) if each["date"]), "")
    plain = _NOT_FIGURES.sub(" ", line).strip()
    found = [*FIGURE.finditer(plain, plain.find(":") + 1)] or [*FIGURE.finditer(plain)]
    found = [each for each in found if each["currency"]] or found
    if len(found) != 1:
        return [line, plain * bool(found), day]
    (figure,) = found
    # A word after the figure is its unit only if others come before it: "5 apples" is an item.
    worded = figure["unit"] and figure["unit"].isalpha() and (not figure.start() or len(figure["unit"]) > 3)
    end = figure.start("unit") if worded else figure.end()
    words = f"{plain[: figure.start()]} {plain[end:]}".strip(" \t:,;=-–")
    return [words, plain[figure.start() : end].strip(), day]


def _without_totals(grid: list[list[str]], mark: str, lines: list[str] | None = None) -> Table:
    """A row is the file's own total by its name, or by its value: "Total Wine" is a shop."""
    table = _table(grid, mark, lines)
    amounts = [each.values for each in table.columns.values() if each.kind == "number"]
    texts = [each.cells for each in table.columns.values() if each.kind == "text"]
    totals: list[int] = []
    for n in range(len(table.lines)):
        label = terms(" ".join(each[n] for each in texts))
        unnamed = not label and n == len(table.lines) - 1 and any(all(each[:-1]) for each in texts)
        if label[-1:] and label[-1] in _TOTALS:
            totals.append(n)
        elif unnamed or (label and label[0] in _TOTALS):
            for values in amounts:
                others = sum(v for m, v in enumerate(values) if m != n and isinstance(v, float))
                if isinstance(value := values[n], float) and math.isclose(value, others) and n not in totals:
                    totals.append(n)
    kept = [n for n in range(len(table.lines)) if n not in totals]
    if not (totals and kept):
        return table
    rest = _table([grid[0], *(grid[n + 1] for n in kept)], mark, [table.lines[n] for n in kept])
    rest.left_out = [table.lines[n] for n in totals]
    return rest


def _table(grid: list[list[str]], mark: str, lines: list[str] | None) -> Table:
    names, *rows = grid
    if len(names) > _MOST_COLUMNS:
        raise Stuck(f"That table has over {_MOST_COLUMNS} columns, which is too many for me.")
    columns: dict[str, Column] = {}
    for place, name in enumerate(map(mention, names)):
        texts = [row[place] if place < len(row) else "" for row in rows]
        if place and not (name or any(texts)):  # each line ends with a separator
            continue
        column = _column(texts, mark == ";", name)
        for n, row in enumerate(rows):
            if any(row[len(names) :]) and column.kind == "number":  # as when 1,200 has no quotes
                column.cells[n], column.values[n] = mark.join(row), None
        columns[name if name and name not in (*columns, "*") else f"column {place + 1}"] = column
    dated = next((each for each in columns.values() if each.kind == "date"), None)
    if dated and "month" not in map(str.lower, columns):
        months = [MONTHS[int(str(day)[5:7]) - 1] if day else None for day in dated.values]
        shown = [month or cell for month, cell in zip(months, dated.cells, strict=True)]
        columns["month"] = Column("text", shown, [*months])
    return Table(columns, lines or [joined(row, mark) for row in rows], mark and joined(names, mark))


def _column(texts: list[str], commas_likely: bool = False, name: str = "") -> Column:
    headed_date = re.fullmatch(r"(\w+[ _])?(?<!to[ _])date", name, re.I)  # and not "paid to date"
    if dates := cells.dates(texts) or (cells.day_numbers(texts) if headed_date else None):
        return Column("date", texts, [day.isoformat() if day else None for day in dates])
    shaped = sum(bool(FIGURE.fullmatch(text)) for text in texts)
    if not shaped or 3 * shaped < len([*filter(None, texts)]):
        return Column("text", texts, [*texts])
    found = cells.figures(texts, commas_likely)
    values: list[float | str | None] = [each.value if each else None for each in found]
    return Column("number", texts, values, [each.unit if each else "" for each in found])


def joined(row: list[str], mark: str) -> str:
    csv.writer(line := io.StringIO(), delimiter=mark).writerow(row)
    return line.getvalue().removesuffix("\r\n")


def without_formulas(text: str, mark: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. With an apostrophe it is text."""

    def plain(cell: str) -> str:
        formula = cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell.strip()) > 1
        return "'" * (formula and not FIGURE.fullmatch(cell.strip().lstrip("+"))) + cell

    for each in dict.fromkeys((mark, ";")):
        rows = [*csv.reader(io.StringIO(text, newline=""), delimiter=each)]
        if (safe := [[*map(plain, row)] for row in rows]) != rows:
            text = "".join(f"{joined(row, each)}\n" for row in safe)
    return text
