"""A sum and its result as a person would say them, whole enough that a misreading can be heard."""

import ast
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from assistant.text.wording import joined
from assistant.work.amounts import amounts, every_fraction
from assistant.work.arithmetic import percents_in
from assistant.work.calculator import calculate, parsed

_LONGEST = 160  # characters of a sum that anyone would hear out
_SIGNS = {
    ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divided by", ast.Pow: "to the power of",
    ast.FloorDiv: "divided, rounding down, by", ast.Mod: "modulo",
}  # fmt: skip
_RANKS = {ast.Add: 1, ast.Sub: 1, ast.Pow: 3}  # how tightly each binds. The rest are 2.
_PHRASE, _NUMBER = 0, 4  # the ranks of "5 percent of 80", which must end before more is said, and of "80"
_POWERS = {"2": "squared", "3": "cubed"}
_FUNCTIONS = {"sqrt": "square root", "cbrt": "cube root", "mean": "average"}
_PARTS = {2: "half", 3: "third", 4: "quarter", 6: "sixth", 8: "eighth"}
_MONEY = re.compile(r"[$£€]|\b(?:dollar|buck|euro|quid)|\d\.\d[09]\b", re.I)


def worked_out(formula: str, value: str, words: str) -> str:
    """`value` is what the calculator made of `formula`. Their `words` show which numbers are percents."""
    words = every_fraction(amounts(words))
    # A result in the thousands is mostly money too.
    result = figure(value, cents=bool(_MONEY.search(words)) or abs(float(value)) >= 1000)
    if len(formula) > _LONGEST:
        return f"The answer is {result}."
    teller = _Teller(words)
    last = _is(teller.phrase(parsed(formula))[0], result)
    line = ", and ".join(filter(None, [", ".join(teller.steps), last]))
    return f"{line[0].upper()}{line[1:]}."


def figure(value: str, cents: bool = False) -> str:
    """With separators. A long tail is cut to two places, or to three digits if there is little else."""
    if "e" in value:
        return "{} times 10 to the power of {}".format(*value.replace("+", "").split("e"))
    exact, places = Decimal(value), len(value.partition(".")[2])
    sixteenths = places == 4 and int(value[-4:]) % 625 == 0  # as on a ruler
    if places <= (2 if cents else 3) or sixteenths or len(exact.as_tuple().digits) <= 3:
        return f"{exact:,.2f}" if cents and places == 1 else f"{exact:,f}"
    step = Decimal(10) ** (-2 if abs(exact) >= 1 else exact.adjusted() - 2)
    return f"about {exact.quantize(step, ROUND_HALF_UP, Context(prec=60)):,f}".removesuffix(".00")


def fraction(value: float) -> str:
    """As "a quarter" or "2 thirds". It is empty for a number with no such name."""
    near = Fraction(value).limit_denominator(8)
    if not (0 < near < 1 and abs(near - value) < 1e-9 and (part := _PARTS.get(near.denominator))):
        return ""
    if near.numerator > 1:
        return f"{near.numerator} {part}s"
    return {"half": "half", "eighth": "an eighth"}.get(part, f"a {part}")


def _is(phrase: str, result: str) -> str:
    return f"{phrase}{',' * (', then ' in phrase)} is {result}"


class _Teller:
    """Says a sum from left to right. A part that would need brackets becomes a step of its own."""

    def __init__(self, words: str) -> None:
        self._words, self._percents = words, percents_in(words)
        self.steps: list[str] = []

    def phrase(self, node: ast.expr) -> tuple[str, int]:
        """The words, and their rank."""
        match node:
            case ast.Constant(int() | float() as number):
                priced = re.search(rf"(?<![\d.]){re.escape(str(number))}0\b", self._words)
                return (f"{number:,.2f}" if priced and number % 1 else f"{number:,}"), _NUMBER
            case ast.UnaryOp(sign, operand):
                return f"{'minus ' * isinstance(sign, ast.USub)}{self._number(operand)}", _NUMBER
            case ast.Call(ast.Name(name), given):
                each = [n for one in given for n in (one.elts if isinstance(one, ast.List) else [one])]
                return f"the {_FUNCTIONS.get(name, name)} of {joined([*map(self._number, each)])}", _PHRASE
            case ast.BinOp():
                named = self._in_percent(node) or self._as_part(node)
                return (named, _PHRASE) if named else self._operation(node)
        return ast.unparse(node), _NUMBER

    def _operation(self, node: ast.BinOp) -> tuple[str, int]:
        rank = _RANKS.get(type(node.op), 2)
        left = self._leading(node.left, rank)
        if rank == 3 and (power := _POWERS.get(ast.unparse(node.right))):
            return f"{left} {power}", rank
        return f"{left} {_SIGNS[type(node.op)]} {self._number(node.right)}", rank

    def _leading(self, node: ast.expr, rank: int) -> str:
        """What comes before an operation of that rank."""
        text, own = (thirds, _NUMBER) if (thirds := self._thirds(node)) else self.phrase(node)
        return f"{text}, then" if own < rank or ", then " in text else text

    def _number(self, node: ast.expr) -> str:
        """The part as one number, after a step that works it out if need be."""
        if thirds := self._thirds(node):
            return thirds
        text, rank = self.phrase(node)
        if rank == _NUMBER:
            return text
        result = figure(calculate(ast.unparse(node)))
        if (step := _is(text, result)) not in self.steps:
            self.steps.append(step)
        return result.removeprefix("about ")

    def _thirds(self, node: ast.expr) -> str:
        """The name of a fraction that they said, and that is a division only for want of a decimal."""
        if not isinstance(node, ast.BinOp) or f"({ast.unparse(node).replace(' ', '')})" not in self._words:
            return ""
        whole, part = divmod(_value(node), 1)
        name = fraction(part)
        return f"{whole:.0f} and {name}" if whole and name else name

    def _as_part(self, node: ast.BinOp) -> str:
        match node:
            case ast.BinOp(part, ast.Mult(), whole) if name := fraction(_value(part)):
                if self._thirds(part) or f"{ast.unparse(part)} of" in self._words:
                    return f"{name} of {self._number(whole)}"
            case ast.BinOp(whole, ast.Pow(), power) if ast.unparse(power) == "1 / 3":
                return f"the cube root of {self._number(whole)}"
        return ""

    def _in_percent(self, node: ast.BinOp) -> str:
        if change := self._change(node):
            whole, by = change
            return f"{self._leading(whole, 3)} {'plus' if by > 0 else 'less'} {abs(by):g} percent"
        if share := self._share(node):
            return f"{share[1]:g} percent of {self._number(share[0])}"
        match node:
            case ast.BinOp(ast.BinOp(part, ast.Div(), whole), ast.Mult(), ast.Constant(100)):
                if re.search(r"%|per ?cent", self._words):
                    return f"{self._number(part)} as a percentage of {self._number(whole)}"
        return ""

    def _share(self, node: ast.expr) -> tuple[ast.expr, float] | None:
        """The whole and the percent, if it takes a percent that they said."""
        return next((each for each in _scalings(node) if each[1] in self._percents), None)

    def _change(self, node: ast.BinOp) -> tuple[ast.expr, float] | None:
        """The whole and the signed percent, if it adds or takes off one that they said."""
        if isinstance(node.op, ast.Add | ast.Sub):
            for whole, percent in _scalings(node.right):
                if percent in self._percents and ast.dump(whole) == ast.dump(node.left):
                    return whole, percent if isinstance(node.op, ast.Add) else -percent
        changes = ((whole, round(percent - 100, 9)) for whole, percent in _scalings(node))
        found = next((each for each in changes if abs(each[1]) in self._percents), None)
        # 50 percent of an amount is also 50 percent off it, so the words decide.
        return None if self._share(node) and not re.search(r"\b(?:off|less|minus)\b", self._words) else found


def _scalings(node: ast.expr) -> list[tuple[ast.expr, float]]:
    """Each way to read a product as an amount, and the percent of it that results."""
    match node:
        case ast.BinOp(ast.BinOp(a, ast.Mult(), b), ast.Div(), ast.Constant(100)):
            return [(a, _value(b)), (b, _value(a))]
        case ast.BinOp(a, ast.Mult(), b):
            return [(a, round(_value(b) * 100, 9)), (b, round(_value(a) * 100, 9))]
    return []


def _value(node: ast.expr) -> float:
    return float(calculate(ast.unparse(node)))
