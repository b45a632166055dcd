"""Arithmetic in decimals, so that 0.1 + 0.2 is 0.3. Nothing but numbers can be written or reached."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal, Overflow, localcontext
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from assistant.messages import Problem
from assistant.work.abilities import Ability, texts
from assistant.work.steps import Tool

_LONGEST = 2000  # characters: a column of a few hundred figures
_EXACT = Context(prec=60, Emax=999, Emin=-999)  # which also limits powers, at no cost in time
_LARGEST_FACTORIAL = 449  # the last below 1e1000
_WHOLE_DIGITS, _DIGITS = 40, 12  # shown of a whole number, and of a fraction
_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "π": "pi", "$": "", "€": "", "£": ""})
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?!\d)")
_PERCENT = re.compile(r"(?<![\d.])([\d.]+) ?%(?: ?(of)\b|(?! ?[\w(.]))")


def calculate(expression: str) -> str:
    if len(expression) > _LONGEST:
        raise Problem(f"That sum is over {_LONGEST} characters, which is too long for me.")
    try:
        with localcontext(_EXACT):
            return _tidy(_evaluator().eval(expression, parsed(expression)))
    except ZeroDivisionError:
        raise Problem("That divides by zero, so it has no answer.") from None
    except (Overflow, OverflowError):
        raise Problem("That number is too large for me to work out.") from None
    except (ArithmeticError, ValueError):
        raise Problem("That has no answer that I can work out.") from None
    except (InvalidExpression, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
        raise Problem("I could not read that as arithmetic.") from None


def parsed(expression: str) -> ast.expr:
    text = " ".join(expression.translate(_SIGNS).lower().split()).rstrip("= ")
    if not re.search(r"[a-z] ?\(|\[", text):  # elsewhere a comma may part two numbers
        text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text)
    text = _PERCENT.sub(lambda found: f"({found[1]}/100){'*' if found[2] else ''}", text)
    return ast.parse(text, mode="eval").body


def _evaluator() -> SimpleEval:
    evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {"pi": _number(math.pi), "e": _number(math.e)})
    kept = (ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)
    evaluator.nodes = {kind: evaluator.nodes[kind] for kind in kept} | {
        ast.Constant: lambda node: _number(node.value),
        ast.List: lambda node: [evaluator.eval("-", each) for each in node.elts],
    }
    return evaluator


def _number(value: object) -> Decimal:
    if type(value) not in (int, float, Decimal):
        raise TypeError(value)
    return _EXACT.create_decimal(str(value))


def _tidy(value: Decimal) -> str:
    if not value.is_finite():
        raise ValueError(value)
    if value.is_zero():
        return "0"
    if not -_DIGITS <= value.adjusted() < _WHOLE_DIGITS:
        return f"{value.normalize(Context(prec=_DIGITS)):e}"
    return f"{value.normalize(Context(prec=max(_DIGITS, value.adjusted() + 3))):f}"  # never losing the cents


def _of_many(function: Callable[[list[Decimal]], Any]) -> Callable[..., Decimal]:
    """Takes both sum(1, 2) and sum([1, 2])."""
    return lambda *given: _number(function(given[0] if given and isinstance(given[0], list) else [*given]))


def _in_floats(function: Callable[..., float]) -> Callable[..., Decimal]:
    return lambda *given: _number(round(function(*given), 15))  # so that sin(pi) is 0


def _in_wholes(function: Callable[..., int], largest: float = math.inf) -> Callable[..., Decimal]:
    def whole(*given: Decimal) -> Decimal:
        if any(each != int(each) for each in given):
            raise ValueError(given)
        if max(given) > largest:
            raise OverflowError
        return _number(function(*map(int, given)))

    return whole


def _round(value: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)  # as taught at school


def _floored(a: Decimal, b: Decimal) -> Decimal:
    return (a / b).to_integral_value(ROUND_FLOOR)


_OPERATORS = {
    ast.Add: _EXACT.add, ast.Sub: _EXACT.subtract, ast.Mult: _EXACT.multiply, ast.Div: _EXACT.divide,
    ast.Pow: _EXACT.power, ast.FloorDiv: _floored, ast.Mod: lambda a, b: a - b * _floored(a, b),
    ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
_FUNCTIONS = {
    "abs": abs, "round": _round, "pow": _EXACT.power, "sqrt": Decimal.sqrt, "exp": Decimal.exp,
    "ln": Decimal.ln, "log10": Decimal.log10, "factorial": _in_wholes(math.factorial, _LARGEST_FACTORIAL),
    "comb": _in_wholes(math.comb, 10_000), "gcd": _in_wholes(math.gcd), "lcm": _in_wholes(math.lcm),
    "sum": _of_many(sum), "min": _of_many(min), "max": _of_many(max), "len": _of_many(len),
    "mean": _of_many(statistics.mean), "average": _of_many(statistics.mean),
    "median": _of_many(statistics.median),
} | {
    name: _in_floats(getattr(math, name))
    for name in "floor ceil cbrt log log2 sin cos tan asin acos atan radians degrees".split()
}  # fmt: skip

_ABOUT = "Works out arithmetic, such as (12.5 + 3) * 2^4, sqrt(2), round(x, 2), sum(1, 2) or mean(1, 2)."
CALCULATE = Ability(
    Tool("calculate", _ABOUT, texts("expression"), "number", harmless=True, outside=False),
    lambda given, _: calculate(given["expression"]),
)
