"""The fixed lines in which a job says what it did."""

from contextlib import suppress
from urllib.parse import urlsplit

from assistant.text.wording import folded
from assistant.work.quarantine import briefly
from assistant.work.steps import Call

_COINS = {"pence": "pounds", "cents": "dollars or euros"}
_NOTES = {"pound", "pounds", "quid", "dollar", "dollars", "bucks", "euro", "euros"}
_SOURCES = {
    "search": "a web search",
    "look": "the camera",
    "list_files": "your folder",
    "shell": "the command",
}


def stated(about: str, value: str) -> str:
    """A number with what was computed, so that a misreading shows."""
    decimals = value.partition(".")[2]
    if decimals.isdigit() and len(decimals) > 4 and "," not in value and abs(float(value)) >= 0.01:
        value = f"about {round(float(value), 4)}"
    return f"{about[:1].upper()}{about[1:]} is {value}."


def result_in(line: str) -> str:
    """The value in a line such as `stated` gives. It is empty for any other."""
    value = line.rpartition(" is ")[2].removeprefix("about ").partition(" ")[0].removesuffix(".")
    value = value.replace(",", "")
    return value if value.removeprefix("-").replace(".", "", 1).isdecimal() else ""


def in_money(words: str, formula: str, value: str) -> str:
    """Nobody wants a price as 168000 pence. It is said only where no other unit can have come in."""
    row = folded(words).replace("per cent", "").split()
    small = next((each for each in _COINS if each in row), "")
    mixed = not _NOTES.isdisjoint(row) or {*"$£€"} & {*words} or "/" in formula or "0." in formula
    if not small or mixed or not value.replace(".", "", 1).isdecimal() or float(value) < 100:
        return ""
    return f" As {small}, that is {float(value) / 100:,.2f} {_COINS[small]}.".replace(".00 ", " ")


def confirmed(call: Call) -> str:
    text, path = str(call.arguments.get("text", "")).strip(), call.arguments.get("path")
    lines = text.splitlines()
    what = f"{len(lines)} lines" if lines[1:] else f"{len(text.split())} words"
    what = f"“{text}”" if len(text) <= 80 and briefly(text) == text else what
    return f"I {'added' if call.tool == 'append_file' else 'wrote'} {what} to {path}."


def source(call: Call, shown: bool = True) -> str:
    """`shown` is whether all that it gave was taken into account."""
    name = _SOURCES.get(call.tool, call.tool.replace("_", " "))
    if call.tool == "fetch":
        name = "the page"
        with suppress(ValueError):
            name = urlsplit(str(call.arguments.get("url"))).hostname or name
    elif call.tool == "read_file":
        name = str(call.arguments.get("path"))
    return name if shown else f"part of {name}"
