"""A phrase in any of four languages as a row of plain English time words, and a cursor to read them with.

dateparser is not used: it misreads "morgen um 8" and "Freitag 15 Uhr", and gives no sign that it did.
"""

import re
import tomllib
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

from text_to_num import alpha2digit

from assistant.text.numerals import numbers

LANGUAGES = ("en", "de", "fr", "es")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MOST_CHARACTERS = 2000  # times are looked for this far into a text
_LONGEST_ENTRY = 5  # words
_SIGNS = str.maketrans({"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "@": " at ", "&": " and ", "–": "-"})
_NO_ORDINALS = re.compile(r"\b(cuartos?|segundos?|secondes?)\b")  # text2num takes these for 4th and 2nd
_WORD = re.compile(
    r"\d{4}-\d\d-\d\d|\.?\d+(?:[:.,/]\d+)*|(?<=\d)\.|[,+%$€£-]"
    r"|(?:[a-z]{3,7}tag|mittwoch)(?=morgen|abend|nacht|(?:vor|nach)?mittag)"  # "Freitagabend" is two words
    r"|[^\W\d_]+"
)


@dataclass
class Words:
    """Words, and how far they have been read."""

    row: list[str]
    place: int = 0

    def peek(self, ahead: int = 0) -> str:
        place = self.place + ahead
        return self.row[place] if 0 <= place < len(self.row) else ""

    def ahead(self, *wanted: str) -> bool:
        """Whether these come next, in this order."""
        return all(self.peek(n) == word for n, word in enumerate(wanted))

    def take(self, *wanted: str) -> str:
        """The next word if it is one of these, or else nothing."""
        return self.take_from(wanted)

    def take_from(self, wanted: Container[str]) -> str:
        return self.pop() if self.peek() in wanted else ""

    def pop(self) -> str:
        self.place += 1
        return self.peek(-1)

    def skip(self, *unwanted: str) -> None:
        while self.take(*unwanted):
            pass


def in_english(text: str, language: str) -> list[str]:
    """The text's words, with time words and numbers translated on the guess that it is in this language."""
    text = unicodedata.normalize("NFC", text[:_MOST_CHARACTERS]).lower().translate(_SIGNS)
    if language == "en":
        text = text.replace("à", " at ")  # without its accent, "à 8h30" would read as "a 8h30", a length
    else:
        pieces = _NO_ORDINALS.split(text.replace("'", " ").replace("’", " "))  # it misses "d'une"
        pieces[::2] = [alpha2digit(piece, language, 0) for piece in pieces[::2]]
        text = "".join(pieces)
    letters = unicodedata.normalize("NFKD", numbers(text)).casefold()
    row = _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))
    row = _translated(_unhyphenated(row, language), language)
    return row if language == "en" else _translated(row, "en")


def number(word: str) -> float | None:
    """The value of "5", "1.5", "1,5", "1,000" or "1/2"."""
    top, slash, bottom = word.partition("/")
    if not _is_figure(word):
        return None
    try:
        if slash:
            return float(top) / float(bottom)
        return float(word.replace(",", "" if len(word.partition(",")[2]) == 3 else "."))
    except (ValueError, ZeroDivisionError):
        return None


def whole(word: str, least: int, most: int) -> int | None:
    """The value of a whole number within these limits."""
    return int(word) if word.isdecimal() and len(word) <= 4 and least <= int(word) <= most else None


def _is_figure(word: str) -> bool:
    return word[-1:].isdecimal()


@cache
def _glossary(language: str) -> dict[tuple[str, ...], str]:
    entries = tomllib.loads(files("assistant.times").joinpath(f"glossary/{language}.toml").read_text("utf-8"))
    return {
        words: english
        for english, sayings in entries.items()
        for saying in sayings
        for words in product(*(choice.split("|") for choice in saying.split()))
    }


def _weekday(word: str, language: str) -> str:
    name = _glossary(language).get((word,), word)
    return name if name in WEEKDAYS else ""


def _unhyphenated(row: list[str], language: str) -> list[str]:
    """Without the hyphens that only join words. Those in "mon-fri", "9-5" and "UTC-5" mean something."""
    kept = []
    for before, word, after in zip(["", *row], row, [*row[1:], ""], strict=False):
        if word != "-" or _is_figure(after):
            kept.append(word)
        elif _weekday(before, language) and _weekday(after, language):
            kept.append("to")
    return kept


def _translated(row: list[str], language: str) -> list[str]:
    glossary = _glossary(language)
    shapes = ["#" if _is_figure(word) else "@" if _weekday(word, language) else word for word in row]
    english: list[str] = []
    start = 0
    while start < len(row):
        for stop in range(min(len(row), start + _LONGEST_ENTRY), start, -1):
            entry = glossary.get(tuple(row[start:stop]), glossary.get(tuple(shapes[start:stop])))
            if entry is not None:
                blanks = (
                    _weekday(row[n], language) or row[n] for n in range(start, stop) if shapes[n] in "#@"
                )
                english += [next(blanks) if word in "#@" else word for word in entry.split()]
                break
        else:
            english.append(row[start])
        start = stop
    return english
