"""The benchmark's scorer must fail wrong answers."""

import json
from pathlib import Path

import pytest

from assistant.remembering.answers import UNKNOWN
from bench.remembering import scoring

TUNING = Path(scoring.__file__).with_name("tuning.jsonl").read_text("utf-8").splitlines()
QUESTIONS = [line for life in map(json.loads, TUNING) for line in life["lines"] if "ask" in line]
CAR = {"kind": "changed", "right": [["kia"]], "wrong": ["van"]}


def test_nonsense_an_echo_and_a_wrong_value_are_never_right():
    for each in QUESTIONS:
        for reply in ("", "Bananas.", each["ask"], *(f"It is {wrong}." for wrong in each["wrong"])):
            assert scoring.of_life(reply, each, []) == "invented", (reply, each)


def test_not_knowing_is_right_only_for_what_was_never_told():
    for each in QUESTIONS:
        assert scoring.of_life(UNKNOWN, each, []) == ("unknown" if each["right"] else "right")


def test_the_old_value_beside_the_new_is_right_only_if_they_were_told_together():
    reply = "You have a van and a Kia."
    assert scoring.of_life(reply, CAR, ["i drive a van", "got a kia"]) == "invented"
    assert scoring.of_life("You swapped the van for a Kia.", CAR, ["sold the van, got a kia"]) == "right"


@pytest.mark.parametrize(
    ("reply", "grade"),
    [("She went on 7 May.", "right"), ("She went on 8 May 2023.", "invented"), (UNKNOWN, "unknown")],
)
def test_a_locomo_date_needs_its_day(reply, grade):
    assert scoring.of_locomo(reply, "When did she go?", "7 May 2023") == grade
