"""Finds the words to forget in a text, however they are written there."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from enum import IntEnum
from itertools import groupby

from assistant.messages import Problem
from assistant.text.numerals import numbers

# Nobody can tell these apart by looking: curly quotes, and marks with no width.
_ALIKE = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b\u2060\ufeff")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_ZEROS = {"k": 3, "grand": 3, "m": 6, "bn": 9, "billion": 9}  # the scales that `numbers` leaves as words
LONG_NUMBER = 3  # digits from which a number may be said in groups, as a PIN is


class Fit(IntEnum):
    NONE = 0
    INSIDE = 1  # only as part of a longer word
    WHOLE = 2


class Wanted:
    """A text to look for."""

    def __init__(self, text: str) -> None:
        self._text = normalised(text)
        if not self._text:
            raise Problem("There is nothing to look for. Give the words to forget.")
        self._plain = unaccented(self._text) or self._text
        words = _spelt(self._plain)
        digits = sum(len(word) for word in words if word.isdecimal())
        self._grouped = digits >= LONG_NUMBER
        self._spelling = _joined(words, self._grouped)[0] if digits else ""

    @property
    def forms(self) -> tuple[str, str, str]:
        """As it was given, without accents, and with its numbers in digits if it has any."""
        return self._text, self._plain, self._spelling

    @staticmethod
    def forms_of(text: str) -> tuple[str, str, str]:
        """Whatever fits the text has one of its `forms` inside the corresponding one of these."""
        plain = unaccented(text := normalised(text))
        words = _spelt(plain)
        return text, plain, "\n".join(_joined(words, grouped)[0] for grouped in (False, True))

    def fit(self, *texts: str) -> Fit:
        """The best among these texts."""
        return max(map(self._fit, texts), default=Fit.NONE)

    def _fit(self, text: str) -> Fit:
        text = normalised(text)
        plain, size = unaccented(text), len(self._plain)
        if any(_breaks(plain, at) and _breaks(plain, at + size) for at in _places(plain, self._plain)):
            return Fit.WHOLE
        if self._spelling:
            joined, edges = _joined(_spelt(plain), self._grouped)
            if any({at, at + len(self._spelling)} <= edges for at in _places(joined, self._spelling)):
                return Fit.WHOLE
        return Fit.INSIDE if self._text in text else Fit.NONE


def normalised(text: str) -> str:
    """The form in which text is compared."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # as the record stores it
        text = unicodedata.normalize("NFKC", text.translate(_ALIKE)).casefold()
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_ACCENTS))


def figures(text: str) -> set[str]:
    """Its numbers in digits. Those that stand side by side are also given as one."""
    runs = [list(run) for digits, run in groupby(_spelt(normalised(text)), str.isdecimal) if digits]
    return {each for run in runs for each in (*run, "".join(run))}


def _spelt(text: str) -> list[str]:
    """Words and numbers, without punctuation, and with each number written out in digits."""
    runs = ["".join(run) for _, run in groupby(numbers(text), lambda c: (c.isdecimal(), _in_word(c)))]
    words, at = [], 0
    while at < len(runs):
        if runs[at].isdecimal():
            found, at = _number(runs, at)
            words += found
        else:
            words += [runs[at]] * _in_word(runs[at][0])
            at += 1
    return words


def _number(runs: list[str], at: int) -> tuple[list[str], int]:
    """Reads "62,000" or "1.5 k" from the run at `at`, and says which run comes next."""

    def run(ahead: int) -> str:
        return runs[at + ahead] if at + ahead < len(runs) else ""

    parts = [runs[at]]
    while run(1) == "," and run(2).isdecimal() and len(run(2)) == 3:
        parts[0], at = parts[0] + run(2), at + 2
    if run(1) == "." and run(2).isdecimal():
        parts, at = [*parts, run(2)], at + 2
    parts = ["".join(str(int(digit)) for digit in part) for part in parts]  # from any script's digits
    scale = 2 if run(1) == " " else 1
    if zeros := _ZEROS.get(run(scale)):
        return f"{Decimal('.'.join(parts) + f'e{zeros}'):f}".split("."), at + scale + 1
    return parts, at + 1


def _joined(words: list[str], grouped: bool) -> tuple[str, set[int]]:
    """One string to search, and where its words begin and end. If `grouped`, "48 21" is also "4821"."""
    pieces, edges, size = [], set(), 0
    for before, word in zip(["", *words], words, strict=False):
        gap = "" if not before or (grouped and before.isdecimal() and word.isdecimal()) else " "
        pieces.append(gap + word)
        size += len(pieces[-1])
        edges |= {size - len(word), size}
    return "".join(pieces), edges


def _places(text: str, part: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


def _breaks(text: str, at: int) -> bool:
    """Whether a word can end here. In a script without spaces, one can end anywhere."""
    sides = text[at - 1 : at + 1] if at else ""
    if len(sides) < 2 or not all(map(_in_word, sides)):
        return True
    return any(unicodedata.name(each, "").startswith(_UNSPACED) for each in sides)


def _in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")
