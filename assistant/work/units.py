"""Converts one amount between everyday units. A small model misremembers the factors."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise

from assistant.text.wording import folded
from assistant.work.amounts import amounts, every_fraction
from assistant.work.sum_wording import fraction


@dataclass(frozen=True)
class _Unit:
    name: str  # as it is read back after any number but 1
    kind: str
    size: float  # in metres, grams, millilitres, square metres, seconds or degrees Celsius
    spellings: str
    zero: float = 0.0  # what it reads at 0 °C


_UNITS = (
    _Unit("millimetres", "length", 0.001, "mm millimetre millimeter"),
    _Unit("centimetres", "length", 0.01, "cm centimetre centimeter"),
    _Unit("metres", "length", 1, "metre meter"),
    _Unit("kilometres", "length", 1000, "km kilometre kilometer"),
    _Unit("inches", "length", 0.0254, "inch inches"),
    _Unit("feet", "length", 0.3048, "ft foot feet"),
    _Unit("yards", "length", 0.9144, "yard"),
    _Unit("miles", "length", 1609.344, "mile"),
    _Unit("grams", "weight", 1, "g gram"),
    _Unit("kilos", "weight", 1000, "kg kilo kilogram"),
    _Unit("ounces", "weight", 28.349523125, "oz ounce"),
    _Unit("pounds", "weight", 453.59237, "lb pound"),
    _Unit("stone", "weight", 6350.29318, "stone"),
    _Unit("millilitres", "volume", 1, "ml mil millilitre milliliter"),
    _Unit("litres", "volume", 1000, "litre liter"),
    _Unit("US teaspoons", "volume", 4.92892159375, "tsp teaspoon"),
    _Unit("US tablespoons", "volume", 14.78676478125, "tbsp tablespoon"),
    _Unit("US fluid ounces", "volume", 29.5735295625, "oz ounce"),
    _Unit("US cups", "volume", 236.5882365, "cup"),
    _Unit("US pints", "volume", 473.176473, "pint"),
    _Unit("US quarts", "volume", 946.352946, "quart"),
    _Unit("US gallons", "volume", 3785.411784, "gallon"),
    _Unit("sticks of butter", "volume", 118.29411825, "stick"),
    _Unit("sticks of butter", "weight", 113.3980925, "stick"),
    _Unit("square metres", "area", 1, "square-metre square-meter"),
    _Unit("square feet", "area", 0.09290304, "square-foot square-feet"),
    _Unit("acres", "area", 4046.8564224, "acre"),
    _Unit("hectares", "area", 10_000, "hectare"),
    _Unit("seconds", "time", 1, "second"),
    _Unit("minutes", "time", 60, "minute"),
    _Unit("hours", "time", 3600, "hour"),
    _Unit("days", "time", 86_400, "day"),
    _Unit("weeks", "time", 604_800, "week"),
    _Unit("degrees Celsius", "heat", 1, "c celsius centigrade"),
    _Unit("degrees Fahrenheit", "heat", 5 / 9, "f fahrenheit", zero=32),
    _Unit("kelvin", "heat", 1, "kelvin", zero=273.15),
)
NAMES = "|".join(sorted({word for each in _UNITS for word in each.spellings.split()}))  # for a template
_WORD = re.compile(r"(?<!\w)-?(?:\d{1,12}(?:\.\d+|/[1-9]\d?)?|\.\d+)|(?:square-)?[a-z]+")
_PASSED_OVER = ("degree", "degrees", "fluid", "level", "whole", "us")
_OF_A_SUM = set("thirds quarters double twice triple times plus each per minus negative point".split())
_BEFORE_THE_NEW_UNIT = ("in", "to", "into", "as", "many")
_ONLY_ASKING = {*_BEFORE_THE_NEW_UNIT, *"how what whats s is are there a an so and ok okay convert".split()}
_SINGULAR = {"inches": "inch", "feet": "foot", "degrees": "degree", "sticks": "stick"}


def converted(words: str) -> str:
    """The answer in a sentence. It is empty unless the words hold just one amount and one other unit."""
    text = folded(every_fraction(amounts(words))).replace("square ", "square-")
    text = re.sub(r"(\bmany \D{1,30}) (?:per|to the) ", r"\1 in a ", text)
    row = [word for word in _WORD.findall(text) if word not in _PASSED_OVER]
    places = [at for at, word in enumerate(row) if word[-1].isdigit()]
    places = places or [at for at, word in enumerate(row[:-1]) if word in ("a", "an") and _units(row[at + 1])]
    if len(places) != 1 or _OF_A_SUM & {*row}:
        return ""
    at = places[0]
    amount = float(Fraction(row[at])) if row[at][-1].isdigit() else 1.0
    given = _units("".join([word for word in row[at + 1 :] if word not in ("of", "a", "an")][:1]))
    others = [word for before, word in pairwise(row) if before in _BEFORE_THE_NEW_UNIT]
    pairs = ((a, b) for word in others for b in _units(word) for a in given if a.kind == b.kind and a != b)
    other_scale = ((a, b) for a in given for b in _UNITS if a.kind == b.kind == "heat" and a != b)
    spelt_out = {"celsius", "centigrade", "fahrenheit"} & {*row}  # a bare "c" may be a cup
    if not (pair := next(chain(pairs, other_scale if spelt_out else ()), None)):
        return ""
    old, new = pair
    if old.kind == "time" and not all(w in _ONLY_ASKING or w == row[at] or _units(w) for w in row):
        return ""  # "how many hours do I work in a week"
    result = _amount((amount - old.zero) * old.size / new.size + new.zero, new)
    if not old.name.startswith("US "):
        return f"{_amount(amount, old)} is {result}."
    part = fraction(amount)  # as a cook says it
    start = f"{part}{' of' * (part != 'half')} a {old.name[:-1]}" if part else _amount(amount, old)
    return f"{start} is {result.replace('US ', '')}."


def _units(word: str) -> list[_Unit]:
    return [each for each in _UNITS if {word, word.removesuffix("s")} & {*each.spellings.split()}]


def _amount(value: float, unit: _Unit) -> str:
    shown = round(value, 2 if abs(value) >= 1 else 4)
    name = unit.name
    if shown == 1:
        changed = " ".join(_SINGULAR.get(word, word) for word in name.split())
        name = changed if changed != name else name.removesuffix("s")
    return f"{'about ' * (abs(shown - value) > 1e-9)}{shown:,.12g} {name}"
