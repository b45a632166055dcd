"""Everyday conversions, which need no model."""

import pytest

from assistant.work.units import converted


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("whats two and a half inches in millimeters", "2.5 inches is 63.5 millimetres."),
        ("the cat is 5 kilos what's that in pounds?", "5 kilos is about 11.02 pounds."),
        ("how many cups in a quart", "1 US quart is 4 cups."),
        ("how many tablespoons in a quarter cup", "a quarter of a US cup is 4 tablespoons."),
        ("how many teaspoons are in half a tablespoon", "half a US tablespoon is 1.5 teaspoons."),
        ("two thirds of a cup in teaspoons", "2 thirds of a US cup is 32 teaspoons."),
        ("3/4 cup in tbsp", "3 quarters of a US cup is 12 tablespoons."),
        ("a pound and a half in ounces", "1.5 pounds is 24 ounces."),
        ("half a mile in yards", "0.5 miles is 880 yards."),
        ("how many ounces per pound", "1 pound is 16 ounces."),
        ("how many grams in a stick of butter", "1 stick of butter is about 113.4 grams."),
        ("how many seconds are there in a day", "1 day is 86,400 seconds."),
        ("-40 degrees Celsius in Fahrenheit", "-40 degrees Celsius is -40 degrees Fahrenheit."),
        ("whats 350 fahrenheit in normal", "350 degrees Fahrenheit is about 176.67 degrees Celsius."),
        ("20 celsius in kelvin", "20 degrees Celsius is 293.15 kelvin."),
        ("half a cup in mils", "half a US cup is about 118.29 millilitres."),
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
        "half of a quarter cup in tablespoons",
        "how many hours do I work in a week",
        "how many grams in a cup of flour",
        "3 kilos in metres",
        "2 c of flour in grams",
        "point five kg in pounds",
        "how many 400 metre laps in a mile",
    ],
)
def test_anything_else_is_left_for_a_sum(words):
    assert converted(words) == ""
