"""Picks the figures that a request means out of a list or a table, which a small model does badly."""

import csv
import re
from dataclasses import dataclass

from assistant.agency.abilities import CUT_SHORT
from assistant.agency.arithmetic import digits
from assistant.agency.quarantine import Steps, Stuck, defuse, fill, quote, request, shape
from assistant.agency.wording import without_names
from assistant.understanding.times import MONTH

MOST_FIGURES = 200  # an expression holds them all
_OPERATIONS = {
    "range": r"range|spread|(?:difference|gap) between the (?:\w+est|max\w*|min\w*)"
    r"(?: \w+)? and (?:the )?\w+",
    "difference": r"difference|gap|how much (?:more|less|\w+er)",
    "average": r"average|(?:(?<=the )|(?<=their )|(?<=its ))mean",
    "median": "median",
    "largest": "largest|biggest|highest|greatest|longest|max(?:imum)?|most expensive|dearest|peak",
    "smallest": "smallest|lowest|shortest|min(?:imum)?|cheapest",
    "total": r"totals?|sum(?! up)|sum up(?= the \w+s\b)|(?:add|tot)s? (?:\S+ ){0,6}(?:up|together)"
    r"|altogether|tally|combined|in all(?! (?:of|the|my)\b)|comes? to|how much (?:\w+ ){1,2}spen[td]",
}
_OPERATION = re.compile("|".join(rf"\b(?P<{name}>{cue})\b" for name, cue in _OPERATIONS.items()), re.I)
_NOT_FIGURES = re.compile(  # dates, clock times, ordinals, references and a list's own numbering
    rf"\b\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}\b|\b\d{{4}}-\d\d\b|\b\d\d?/\d\d?\b|\b\d\d?:\d\d\b|\b\d+(?:st|nd|rd|th)\b"
    rf"|^\d\d? {MONTH}\b(?: 20\d\d(?=\D+\d))?|\b{MONTH} \d\d?(?:, 20\d\d)?(?=[,:]? \D*\d)|^\d+[.)] |#\d+"
    r"|\b(?:19|20)\d\d(?=:|\)| [^\d]*\d)|(?<=[a-z] )\d+(?=:| - )",
    re.I,
)
_FIGURE = re.compile(r"(?<![\w.])(?<!\w-)(-?)[$£€]?(-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,15})(?:\.\d{1,9})?)")
_INDEX = re.compile(r"(?:\w+[ _])?(?:id|no|#|date|year|month|week|day|ref|invoice|order)\.?", re.I)
_BOUND = re.compile(r"\b(?:(over|above|(?:more|greater) than)|under|below|less than) [$£€]?(\d+(?:\.\d+)?)")
_EXCEPT = re.compile(r"\b(?:except|excluding|without|apart from|other than|but not|ignor\w+|leav\w+ out)\b")
_MORE = re.compile(
    r"\d ?(?:%|per ?cent)|\b(?:by|plus|minus|times|add|subtract|among) \W?\d|doubl|halve"
    r"|\b(?:split|share|divide)\b.*\d"
)
_COMMON = {"the", "and", "for", "from", "with", "all", "out", "file"}

_Row = tuple[str, dict[str, float]]  # its words, and its figures by column


@dataclass(frozen=True)
class Sum:
    expression: str
    about: str  # "the total of 4 figures": none of it is outside text
    last: bool  # the request has no other number, so nothing more is to be done with it


def operations(words: str) -> list[str]:
    """Such as "total". There are several only in a list: "the total and the average"."""
    words = without_names(words)
    found: list[str] = []
    end = 0
    for match in _OPERATION.finditer(words):
        if not found or re.search(r"(?:,|\band)(?: the| their)? $", words[end : match.start()]):
            found.append(str(match.lastgroup))
        end = match.end()
    return list(dict.fromkeys(found))


def summed(operation: str, words: str, texts: list[str]) -> Steps[Sum]:
    words = without_names(words).lower()
    if any(text.endswith(CUT_SHORT) for text in texts):
        raise Stuck("That file is too long for me to read all its figures.")
    rows = [row for text in texts for row in _rows(text)]
    if not rows:
        raise Stuck("I found no figures there.")
    column = yield from _column(list(dict.fromkeys(name for _, row in rows for name in row)), words)
    rows = [(label, row) for label, row in rows if column in row or "" in row]
    values = [row.get(column, row.get("", 0)) for _, row in _meant(rows, words)]
    for above, bound in _BOUND.findall(digits(words)):
        values = [value for value in values if (value > float(bound) if above else value < float(bound))]
    if not 0 < len(values) <= MOST_FIGURES:
        raise Stuck(f"I found {len(values)} such figures, and can work with 1 to {MOST_FIGURES}.")
    if operation == "difference" and len(values) != 2:
        raise Stuck("I couldn't tell which two figures you meant.")
    terms = [f"{value:.15g}" for value in sorted(values)]
    formula = {
        "total": " + ".join(terms),
        "average": f"({' + '.join(terms)}) / {len(terms)}",
        "median": f"({terms[(len(terms) - 1) // 2]} + {terms[len(terms) // 2]}) / 2",
        "largest": terms[-1],
        "smallest": terms[0],
    }.get(operation, f"{terms[-1]} - {terms[0]}")
    more = _MORE.search(digits(words))
    return Sum(formula, f"the {operation} of {len(terms)} figure{'s' * (len(terms) > 1)}", not more)


def _figures(text: str) -> list[float]:
    found = _FIGURE.findall(_NOT_FIGURES.sub(" ", text.strip()))
    return [float(number.replace(",", "")) * (-1 if sign else 1) for sign, number in found]


def _rows(text: str) -> list[_Row]:
    lines = [line.strip()[:2000] for line in text.splitlines() if re.search(r"\w", line)]
    for mark in "\t|;,":
        table = [[cell.strip() for cell in next(csv.reader([line], delimiter=mark))] for line in lines]
        table = [cells for cells in table if len(cells) > 1]
        if len(table) > 1 and len({*map(len, table)}) == 1 and not any(map(_figures, table[0])):
            if mark == ";":  # such files have decimal commas
                table = [[re.sub(r",(?=\d\d?\b)", ".", cell) for cell in cells] for cells in table]
            return [(" ".join(cells), _cells(table[0], cells)) for cells in table[1:]]
    found = [(line, _figures(line)) for line in lines]
    if len(found) > 2 and found[0][1] and re.search(r"^#|:$|[a-z] (?:19|20)\d\d$", lines[0], re.I):
        dated = sum(bool(re.search(r" \d{4}$", line)) for line in lines)
        found = found[dated <= 1 :]  # a title with a year in it
    rows: list[_Row] = []
    for line, values in found:
        priced = _figures(" ".join(re.findall(r"-?[$£€][\d,.-]+", line)))
        listed = (
            len(found) == 1 or len(re.findall(r"[:=] ?\d", line)) > 1 or not re.search("[a-z]{2}", line, re.I)
        )
        rows += [(line, {"": value}) for value in priced or (values if listed else values[-1:])]
    return rows


def _cells(names: list[str], cells: list[str]) -> dict[str, float]:
    numeric = (
        (name, _figures(cell)) for name, cell in zip(names, cells, strict=True) if not cell[:1].isalpha()
    )
    return {name: values[0] for name, values in numeric if values}


def _column(names: list[str], words: str) -> Steps[str]:
    names = [name for name in names if name and not _INDEX.fullmatch(name)] or names
    shared = {name: len(_stems(name) & _stems(words)) for name in names}
    names = [name for name in names if shared[name] == max(shared.values())][:12]
    if len(names) < 2:
        return names[0] if names else ""
    shown = {defuse(name)[:40]: name for name in names}
    schema = shape(column={"type": "string", "enum": [*shown]})
    task = "Choose the column that holds the figures asked about."
    reply = yield from fill(request(task, words, 30, quote("\n".join(shown)), schema))
    if str(reply.get("column")) not in shown:
        raise Stuck("I couldn't tell which column you meant.")
    return shown[reply["column"]]


def _meant(rows: list[_Row], words: str) -> list[_Row]:
    """The rows that the words name, or else all; never the file's own totals."""
    rows = [
        row for row in rows if not re.match(r"\W*(?:sub|grand )?(?:total|sum|average)\b", row[0], re.I)
    ] or rows
    wanted, *rest = _EXCEPT.split(words, maxsplit=1)
    unwanted = _stems(re.split(r"[,.]| then | and (?:write|save|put)", rest[0])[0]) if rest else set()
    rows = [row for row in rows if not _stems(row[0]) & unwanted]
    telling = _stems(wanted) - set.intersection(*(_stems(label) for label, _ in rows) if rows else [set()])
    named = [row for row in rows if _stems(row[0]) & telling]
    # One row is meant in "the total for travel", but not in "my travel costs".
    picked = telling & _stems(" ".join(re.findall(r"\b(?:on|for) (\w+)", wanted)))
    return named if len(named) > 1 or (picked and any(_stems(row[0]) & picked for row in named)) else rows


def _stems(text: str) -> set[str]:
    found = set(re.findall(r"q[1-4]|[^\W\d_]{3,}", text.lower())) - _COMMON
    return {word[:3] if re.fullmatch(MONTH, word) else word.removesuffix("s") for word in found}
