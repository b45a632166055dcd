"""Amounts as people say them in a sum: "two and a quarter", "half a cup", "twelve ninety nine"."""

import re
from fractions import Fraction
from functools import partial

from assistant.text.numerals import in_digits

_PARTS = {  # `numbers` has by then made "3rd" of "third", but leaves "thirds"
    "half": 2, "halves": 2, "3rd": 3, "thirds": 3, "quarter": 4, "quarters": 4, "4th": 4, "fourths": 4,
    "5th": 5, "fifths": 5, "6th": 6, "sixths": 6, "8th": 8, "eighths": 8, "10th": 10, "tenths": 10,
    "16th": 16, "sixteenths": 16,
}  # fmt: skip
_START = r"(?<![\w./])"
_PART = rf"(?P<part>{'|'.join(_PARTS)})\b(?: (?P<scale>1000|1000000)\b)?"
_OF_ONE = r"(?:(?: of)? an?\b)?"  # "half a cup" is "0.5 cup"
_MIXED = re.compile(rf"{_START}(?P<whole>\d{{1,9}}) and (?:an? |(?P<count>\d\d?)[ -]|(?=half)){_PART}", re.I)
_TRAILING = re.compile(rf"{_START}(?:an?|(?P<whole>\d{{1,9}}))(?P<unit> [a-z]+) and a {_PART}", re.I)
_TYPED = re.compile(rf"{_START}(?P<whole>\d{{1,9}}) (?:and )?(?P<count>\d)/(?P<part>[2348]|16)\b")
_COUNTED = re.compile(rf"{_START}(?P<count>\d\d?)[ -]{_PART}(?: of an?\b)?", re.I)
_LONE = re.compile(rf"{_START}(?:an? |(?=half|quarter)){_PART}{_OF_ONE}", re.I)
_GRAND = re.compile(rf"{_START}(\d{{1,3}}(?:\.\d{{1,3}})?) grand\b", re.I)
_WITH_CENTS = re.compile(
    rf"{_START}(?:a|(\d+)) (dollar|buck|euro|pound|quid|rand|rupee|franc|peso)s? "
    r"(?:and (?=\d+ (?:cents|pence)))?([1-9]\d|0\d)"
    r"(?: cents| pence)?(?![\w.]| ?(?:%|per ?cent|ounces?\b|oz\b))",
    re.I,
)
_PAIR = re.compile(rf"{_START}(?<!\d )(\d\d?) (\d\d)(?!\w|\.\d| \d)")
_ENDS_AN_AMOUNT = re.compile(  # or else it may be a count and a size, as in "two twenty dollar bills"
    r"$|[.,?!]| (?:each|apiece|an?|per|and|so|but|for|with|off|on|to|from|in|at|by|if|is|i|how|what|whats"
    r"|plus|minus|less|times|divided|split|between|please|because|dollars|bucks|euros|pounds|quid|grams|miles"
    r"|degrees|fahrenheit|celsius)\b",
    re.I,
)
_NO_PRICES = re.compile(r"\b(?:average|mean|until|till|[ap]m|o'?clock|how many (?:hours|minutes))\b", re.I)
_DEAR = re.compile(
    r"\b(?:rents?|mortgage|salary|wages?|(?:pay)?check|pension|insurance|rates?|fahrenheit|celsius)\b", re.I
)
_CHEAP = re.compile(r"\b(?:change|much for|times|\d\d? (?:minus|less)|\d\d \d\d)\b", re.I)
_YEARS = re.compile(r"\b(?:born|years|since|old|(?:19|20) ?\d\d (?:minus|less|to|and) 19 ?\d\d)\b", re.I)
_HISTORY = re.compile(r"\b(?:born|died|built|founded|married|ago|old|what year|many years)\b", re.I)
_BY_THE_ITEM = re.compile(r" (?:each|apiece|(?:an?|per) (?!week|month|year|night))", re.I)


def digits(words: str) -> str:
    """Number words as digits, with no thousands separators."""
    return _MIXED.sub(_fraction, in_digits(words))


def amounts(words: str) -> str:
    """`digits`, and also the fractions and prices that can be told from the words around them."""
    text = digits(words)
    for pattern in (_TRAILING, _TYPED, _COUNTED):
        text = pattern.sub(_fraction, text)
    text = _GRAND.sub(lambda found: str(round(float(found[1]) * 1000)), text)
    text = _WITH_CENTS.sub(_with_cents, text)
    return text if _NO_PRICES.search(text) else _PAIR.sub(partial(_price, words), text)


def every_fraction(text: str) -> str:
    """Also a lone "half" or "a quarter". In loose talk those may be no number, as in "900 a quarter"."""
    return _LONE.sub(_fraction, text)


def _fraction(found: re.Match[str]) -> str:
    given = found.groupdict()
    share = Fraction(int(given.get("count") or 1), _PARTS.get(found["part"].lower()) or int(found["part"]))
    if share >= 1:  # "twelve quarters" are coins
        return found[0]
    whole = int(given.get("whole") or ("unit" in given))
    value = (whole + share) * int(given.get("scale") or 1)
    exact = f"({value})" if value.denominator % 3 == 0 else f"{float(value):.15g}"  # thirds have no decimal
    return exact + given.get("unit", "")


def _with_cents(found: re.Match[str]) -> str:
    whole, money, cents = found.groups()
    if not whole and re.search(r"\d $", found.string[: found.start()]):  # "3 a pound, 12 pounds"
        return found[0]
    return f"{whole or 1}.{cents} {money}s"


def _price(words: str, found: re.Match[str]) -> str:
    """ "Two fifty" is 2.50 or 250, by what is said around it. It is a guess, so it is read back."""
    text, (first, second) = found.string, found.groups()
    if found[0] in words or not _ENDS_AN_AMOUNT.match(text, found.end()):  # typed digits are two numbers
        return found[0]
    by_the_item = second == "99" or _BY_THE_ITEM.match(text, found.end())
    led = text[: found.start()].lower().endswith((" in ", "since "))
    dated = led and 15 <= int(first) <= 20 and _HISTORY.search(text)
    if not by_the_item and (dated or (first in ("19", "20") and _YEARS.search(text))):
        return first + second
    hundreds = _DEAR.search(text) or (len(first) == 1 and not _CHEAP.search(text))
    return f"{first}{second}" if hundreds and not by_the_item else f"{first}.{second}"
