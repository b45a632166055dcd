"""Everyday conversions, which need no model."""

import pytest

from assistant.work.units import converted


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("whats two and a half inches in millimeters", "2.5 inches is 63.5 millimetres."),
        ("the cat is 5 kilos what's that in pounds?", "5 kilos is about 11.02 pounds."),
        ("how many cups in a quart", "1 US quart is 4 US cups."),
        ("-40 degrees Celsius in Fahrenheit", "-40 degrees Celsius is -40 degrees Fahrenheit."),
        (".5 kg in grams", "0.5 kilos is 500 grams."),
        ("8 ounces in grams", "8 ounces is about 226.8 grams."),
        ("8 ounces in ml", "8 US fluid ounces is about 236.59 millilitres."),
        ("100 square feet in square metres", "100 square feet is about 9.29 square metres."),
    ],
)
def test_one_amount_is_converted(words, line):
    assert converted(words) == line


@pytest.mark.parametrize(
    "words",
    [
        "3 pounds at 4 dollars a pound",
        "5 foot 10 in cm",
        "half a mile in yards",
        "3 kilos in metres",
        "point five kg in pounds",
        "how many 400 metre laps in a mile",
    ],
)
def test_anything_else_is_left_for_a_sum(words):
    assert converted(words) == ""
