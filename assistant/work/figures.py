"""Picks the figures that a request means out of a list or a table, which a small model does badly."""

import math
import re
from dataclasses import dataclass

from assistant.safety.outside import defuse
from assistant.times.moments import MONTH
from assistant.work import tables
from assistant.work.abilities import CUT_SHORT
from assistant.work.arithmetic import digits
from assistant.work.quarantine import Steps, Stuck, fill, quote, request, shape
from assistant.work.wording import without_names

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
_INDEX = re.compile(r"(?:\w+[ _])?(?:id|no|#|date|year|month|week|day|ref|invoice|order)\.?", re.I)
_BOUND = re.compile(r"\b(?:(over|above|(?:more|greater) than)|under|below|less than) [$£€]?(\d+(?:\.\d+)?)")
_EXCEPT = re.compile(r"\b(?:except|excluding|without|apart from|other than|but not|ignor\w+|leav\w+ out)\b")
_MORE = re.compile(
    r"\d ?(?:%|per ?cent)|\b(?:by|plus|minus|times|add|subtract|among) \W?\d|doubl|halve"
    r"|\b(?:split|share|divide)\b.*\d"
)
_TOTAL = re.compile(r"\b(?:(?:sub-?|grand )?totals?|sum|average)\b", re.I)
_LETTER = r"[^\W\d_]"
_COMMON = {"the", "and", "for", "from", "with", "all", "out", "file"}

_Figure = tuple[str, float]  # with the words of its row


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
    rows = [row for text in texts for row in tables.rows(text)]
    if not rows:
        raise Stuck("I found no figures there.")
    column = yield from _column(list(dict.fromkeys(name for _, row in rows for name in row)), words)
    cells = [(label, row[name]) for label, row in rows for name in {column, ""} & row.keys()]
    values = [value for _, value in _meant(_without_totals(cells), words)]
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


def _column(names: list[str], words: str) -> Steps[str]:
    names = [name for name in names if name and not _INDEX.fullmatch(name)] or names
    said = re.findall(r"\d{4}", words)
    shared = {name: len(_stems(name) & _stems(words)) + (name in said) for name in names}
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


def _without_totals(rows: list[_Figure]) -> list[_Figure]:
    """A row is the file's own total by its name, or by its place and value: "Total Wine" is a shop."""
    kept: list[_Figure] = []
    labelled = any(re.search(_LETTER, label) for label, _ in rows)
    for place, (label, value) in enumerate(rows, 1):
        named, rest = _TOTAL.search(label), _stems(_TOTAL.sub("", label))
        adds_up = len(kept) > 1 and math.isclose(value, sum(each for _, each in kept))
        if named:
            total = not rest or adds_up or place == len(rows) or named[0].lower().startswith("sub")
            total = total or math.isclose(2 * value, sum(each for _, each in rows))
        else:
            total = adds_up and labelled and not re.search(_LETTER, label) and place == len(rows)
        kept += [] if total else [(label, value)]
    return kept or rows


def _meant(rows: list[_Figure], words: str) -> list[_Figure]:
    """The rows that the words name, or else all."""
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
