import pytest

from assistant.messages import Problem
from assistant.work.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1 / 3 * 3", "1"),
        ("2 / 3", "0.666666666667"),
        ("$1,250.50 × 4 =", "5002"),
        ("15% of 80", "12"),
        ("17 % 5 + -7 // 2", "-2"),
        ("2^100", "1267650600228229401496703205376"),
        ("10^99", "1e+99"),
        ("123456789012.34 + 0.01", "123456789012.35"),
        ("round(2.675, 2)", "2.68"),
        ("sum(100,200) + mean([1, 2]) + max(1, 4) + min(3) + abs(-1)", "309.5"),
        ("sqrt(144) + factorial(5) + sin(pi) + log(8, 2)", "135"),
    ],
)
def test_sums_come_out_as_a_person_would_write_them(expression, answer):
    assert calculate(expression) == answer


@pytest.mark.parametrize(
    ("expression", "why"),
    [
        ("1 / 0", "zero"),
        ("9 ** 9 ** 9", "too large"),
        ("factorial(10 ** 9)", "too large"),
        ("sqrt(-1)", "no answer"),
        ("factorial(2.5)", "no answer"),
        ("1+" * 2000, "too long"),
        ("-" * 1999 + "1", "could not read"),
        *[
            (text, "could not read")
            for text in ["", "two", "'a' * 9", "(1).real", "open(1)", "[1] * 9", "[1]"]
        ],
    ],
    ids=lambda text: text[:20],
)
def test_what_has_no_answer_says_why(expression, why):
    with pytest.raises(Problem, match=why):
        calculate(expression)
