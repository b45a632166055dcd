"""Reads lists and tables as people save them. Where a figure could be read two ways, it says so."""

import csv
import json
import re
from contextlib import suppress

from assistant.times.moments import MONTH
from assistant.work.quarantine import Stuck

Row = tuple[str, dict[str, float]]  # its words, and its figures by column; a list's column is ""

_MOST_LINES = 1000  # more would hold up the conversation
_YEAR = r"(?:19|20)\d\d"
_NOT_FIGURES = re.compile(  # dates, clock times, ordinals, references and a list's own numbering
    r"\b\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\b\d{4}-\d\d\b|\b\d\d?/\d\d?\b|\b\d\d?:\d\d\b|\b\d+(?:st|nd|rd|th)\b"
    rf"|^\d\d? {MONTH}\b"
    rf"|(?<=[a-z\d] )(?:on|paid|due|dated|updated|as of) (?:\d\d? )?{MONTH}(?: \d\d?\b,?)?(?: {_YEAR})?"
    rf"|^(?:updated|as of)\b.*|\b{MONTH} \d\d?(?:, {_YEAR})?(?=[,:]? \D*\d|,\d\d?$)|^\d+[.)] |#\d+"
    rf"|\b{_YEAR}(?=:|\)| [^\d(]*\d)|^{_YEAR},|(?<=[a-z] )\d+(?=:| - )|\b(?:week|day) \d\d?(?= \D?\d)",
    re.I,
)
_FIGURE = re.compile(
    r"(?<![\w.])(?<!\w-)(-?)[$£€]?(-?(?:\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})(?:e[-+]?\d\d?\b)?)"
    r"(?: ?(k|thousand|million|bn|billion)\b)?",
    re.I,
)
_SCALES = {"": 1, "k": 1e3, "thousand": 1e3, "million": 1e6, "bn": 1e9, "billion": 1e9}
_ALONE = r"(?<![\w.])(?<!\d,)\d{1,3}"  # the start of a number, and not of "Q1,200"
_GROUPED = re.compile(_ALONE + r"(?:(?:,\d\d){0,3}(?:,\d{3})+|(?:['’\xa0\u202f]\d{3})+)(?!\d)")
_DECIMAL_COMMA = re.compile(_ALONE + r"(?:[. '’\xa0\u202f]?\d{3}){0,4},\d\d?(?![.,]?\d)")
_OWED = re.compile(r"^([^\d(]*)\(([$£€]?[\d.]+)\)$|([$£€]?(?<![\d.])[\d.]+)-$")  # as accountants write it
_TITLE = re.compile(r"#.*|.*:|\D*\b(?:for|in|of) 20[1-3]\d\D*", re.I)
_DATED = re.compile(r"\D*[a-z] 20[1-3]\d(?: \(\D*\))?", re.I)  # "Budget 2024", unless it is "rent 2024"


def rows(text: str) -> list[Row]:
    text = re.sub(r"−|(?<!\w)–(?=[$£€\d])", "-", text)
    text = re.sub(r"(?m)^[-=_]{3,}\n(?=.*\d.*\n*\Z)", "Total ", text)  # what stands alone under a rule
    lines = [line.strip() for line in text.splitlines() if re.search(r"\w", line)]
    if len(lines) > _MOST_LINES or any(len(line) > 2000 for line in lines):
        raise Stuck("That file is too long for me to read all its figures.")
    table = _table(text, lines)
    if not table:
        return _listed(lines[1:] if _titled(text, lines) else lines)
    names, *body = table
    found: list[Row] = [(" ".join(cells), {}) for cells in body]
    for place, name in enumerate(names):
        column = _plain([cells[place] if _numeric(cells[place]) else "" for cells in body])
        for (_, row), cell in zip(found, column, strict=True):
            if values := _figures(cell):
                row[name] = values[0]
    return found


def _table(text: str, lines: list[str]) -> list[list[str]] | None:
    """Its headings first."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        records = json.loads(text)
        return [[*records[0].keys()], *([str(record[key]) for key in records[0]] for record in records)]
    for mark in "\t|;,":
        split = (next(csv.reader([line], delimiter=mark)) for line in lines if not line.startswith("sep="))
        table = [[cell.strip() for cell in cells] for cells in split if len(cells) > 1]
        if len(table) > 1 and len({*map(len, table)}) == 1:
            figures = [cell for cell in table[0] if _figures(_NOT_FIGURES.sub(" ", cell))]
            if len(figures) != 1 and all(re.fullmatch(_YEAR, cell) for cell in figures):  # "2023,2024"
                return table
    return None


def _numeric(cell: str) -> bool:
    return not cell[:1].isalpha() or bool(re.match(r"[A-Z]{3} -?\d", cell))  # "EUR 10"


def _titled(text: str, lines: list[str]) -> bool:
    if len(lines) < 3:
        return False
    apart = f"{lines[0]}\n\n" in text or not any(re.search(r" \d{4}$", line) for line in lines[1:])
    return bool(_TITLE.fullmatch(lines[0]) or (apart and _DATED.fullmatch(lines[0])))


def _listed(lines: list[str]) -> list[Row]:
    found: list[Row] = []
    plain = _plain(lines)
    rates = all("%" in line for line in plain if _figures(line))
    for line, text in zip(lines, plain, strict=True):
        text = re.sub(r"(?<=\d) ?\([^()]*\)" + r"|(?<![\d.])[\d.]+ ?%" * (not rates), "", text).strip()
        values = _figures(" ".join(re.findall(r"-?[$£€]-?[\d.]+ ?\w*", text)))
        if not values:
            values = _figures(text)
            several = not lines[1:] or len(re.findall(r"[:=] ?\d", text)) > 1
            if values[1:] and not several and re.search("[a-z]{2}", text, re.I):
                values = [_one(text)]
        found += [(line, {"": value}) for value in values]
    return found


def _one(text: str) -> float:
    """The figure of a line that has other numbers too: it follows a colon, or ends the line."""
    if labelled := _figures(text.partition(":")[2]):
        return labelled[0]
    if not text[-1].isdigit() or re.search(rf"\b\d{{1,3}} \d{{3}}\b| {_YEAR}$", text):
        raise Stuck("A line there has several numbers, and I couldn't tell which is its figure.")
    return _figures(text)[-1]


def _plain(texts: list[str]) -> list[str]:
    """A column or a list, less its dates, and with its numbers as Python writes them."""
    texts = [_NOT_FIGURES.sub(" ", text).strip() for text in texts]
    whole = "\n".join(texts)
    if len({*re.findall("[$£€]", whole)}) > 1:
        raise Stuck("Those figures are in different currencies.")
    if _DECIMAL_COMMA.search(whole):
        if re.search(r"\d,\d{3}|\d\.\d\d?\b", whole):
            raise Stuck("I couldn't tell what the commas in those figures mean.")
        ungrouped = (re.sub(r"(?<=\d)[. '’\xa0\u202f](?=\d{3}\b)", "", text) for text in texts)
        texts = [_DECIMAL_COMMA.sub(lambda n: n[0].replace(",", "."), text) for text in ungrouped]
    texts = [_GROUPED.sub(lambda n: re.sub(r"\D", "", n[0]), text) for text in texts]
    return [_OWED.sub(r"\1 -\2\3", text) for text in texts]


def _figures(text: str) -> list[float]:
    found = _FIGURE.findall(text)
    return [float(number) * _SCALES[scale.lower()] * (-1 if sign else 1) for sign, number, scale in found]
