"""From a spoken sum to a spoken answer."""

import pytest
from jobs import Desk
from story import Story

from assistant.models.request import Request
from assistant.voice.speakable import speakable
from assistant.work.amounts import amounts
from assistant.work.arithmetic import plain
from assistant.work.calculator import calculate
from assistant.work.readback import result_in
from assistant.work.steps import Call
from assistant.work.tasks import errand
from assistant.work.units import converted


def run(desk, words, arguments=None):
    return desk.run(errand("calculate", words, desk.context, arguments))


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("What's 17 times 23?", "17 times 23 is 391."),
        ("15 percent of 240", "15 percent of 240 is 36."),
        ("twenty three hundred and forty plus twelve percent", "2,340 plus 12 percent is 2,620.80."),
        ("50% off 80", "80 less 50 percent is 40."),
        ("8650 divided by 3", "8,650 divided by 3 is about 2,883.33."),
        ("1 over 300", "1 divided by 300 is about 0.00333."),
        ("square root of two hundred", "The square root of 200 is about 14.14."),
        ("Split 84 pounds between 3", "84 divided by 3 is 28."),
        ("what is minus 3 plus 1,000", "Minus 3 plus 1,000 is 997."),
        ("what's 7 squared minus 2^3", "2 cubed is 8, and 7 squared minus 8 is 41."),
        ("it's for 6 and we're 9 so what's two and a quarter cups times 1.5", "2.25 times 1.5 is 3.375."),
        ("two thirds of ninety", "2 thirds of 90 is 60."),
        ("one and a third times six", "1 and a third times 6 is 8."),
        ("half of three quarters of a cup", "Half of 0.75 is 0.375."),
        ("three and five eighths plus 1 3/16", "3.625 plus 1.1875 is 4.8125."),
        ("12 boxes of 12", "12 times 12 is 144."),
        ("two fifty times seven", "2.50 times 7 is 17.50."),
        ("$10.25 divided by 2", "10.25 divided by 2 is about 5.13."),
        ("What's 1 divided by 0?", "That divides by zero, so it has no answer."),
    ],
)
def test_a_plain_sum_needs_no_model_and_says_what_was_computed(tmp_path, words, line):
    desk = Desk(tmp_path)
    assert run(desk, words).text == line == speakable(line)
    assert not desk.of(Request)


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("times forty six", "90 times 46 is 4,140."),
        ("and then divided by four", "90 divided by 4 is 22.5."),
        ("plus ten percent", "90 plus 10 percent is 99."),
        ("minus 3 plus 10", "Minus 3 plus 10 is 7."),
    ],
)
def test_a_plain_sum_goes_on_from_the_last_result(tmp_path, words, line):
    assert run(Desk(tmp_path, last_reply="The total is 90."), words).text == line


def test_only_a_result_is_carried_on_without_the_model(tmp_path):
    run(desk := Desk(tmp_path, lambda _: "No idea.", last_reply="my rent is 2 grand"), "times 12")
    assert desk.of(Request)


@pytest.mark.parametrize("words", ["a third", "two fifty", "2 feet plus 3 inches", "half and half"])
def test_other_words_are_no_plain_sum(words):
    assert plain(words) is None


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("bagels are two fifty each", "bagels are 2.50 each"),
        ("the rent is nine fifty", "the rent is 950"),
        ("daycare is three ten a week", "daycare is 310 a week"),
        ("twelve ninety nine a month", "12.99 a month"),
        ("a dollar sixty a liter", "1.60 dollars a liter"),
        ("two twenty dollar bills", "2 20 dollar bills"),
        ("nine thirty until five fifteen", "9 30 until 5 15"),
        ("900 a quarter", "900 a quarter"),
        ("twelve quarters", "12 quarters"),
        ("two and a half thousand", "2500"),
        ("it was built in seventeen ninety", "it was built in 1790"),
        ("i put in eighteen fifty and so did jo", "i put in 18.50 and so did jo"),
    ],
)
def test_amounts_are_read_by_the_words_around_them(words, read):
    assert amounts(words) == read


@pytest.mark.parametrize(
    ("words", "working", "line"),
    [
        (
            "I earn 2400 a month and spend 1750. What do I save in a year?",
            "A month is 2400 - 1750 = 640. A year is 640 * 12 = 7000.",
            "2,400 minus 1,750, then times 12, is 7,800.",
        ),
        (
            "it's 1400 and they pay 40 percent so what's left",
            "They pay 1400 * 40 / 100 = 560. Left is 1400 - 560 = 840.",
            "1,400 less 40 percent is 840.",
        ),
        (
            "120 with an 18% tip for 5 people",
            "Tip is 18% of 120 = 21. Total is 120 + 21 = 141. Each pays 141 / 5 = 28.2.",
            "120 plus 18 percent, then divided by 5, is 28.32.",
        ),
        (
            "i had 80 and bought 3 at 19",
            "They cost 3 * 19 = 57. Left is 80 - 57 = 23.",
            "3 times 19 is 57, and 80 minus 57 is 23.",
        ),
        (
            "it's 120 with a third off",
            "Off is 120 * 1/3 = 40. Left is 120 - 40 = 80.",
            "120 times a third is 40, and 120 minus 40 is 80.",
        ),
        ("240 with a quarter off", "It is 240 * 3/4 = 180.", "240 times 3 divided by 4 is 180."),
        ("what percent is 30 of 40", "It is 30 / 40 * 100 = 75.", "30 as a percentage of 40 is 75."),
        ("9 trays with 9 on each", "9 trays * 9 buns = 81. So 9 trays hold 81.", "9 times 9 is 81."),
        ("my 2 kids want 7 pens at 3", "It is 7 * 3 = 21 for the 2.", "7 times 3 is 21."),
    ],
)
def test_a_models_steps_are_joined_and_its_own_arithmetic_is_not_trusted(tmp_path, words, working, line):
    assert run(Desk(tmp_path, lambda _: working), words).text == line


@pytest.mark.parametrize(
    ("words", "working"),
    [
        ("I have 3 bags with 12 apples", "It is 3 * 13 = 39."),
        ("I have 3 bags with 12 apples", "It is 12 * 12 = 144."),
        ("i had 80 and bought 3 at 19", "They cost 3 * 19 = 57. That leaves 23."),
        ("31 at 425 with 8 percent tax", "It is 31 * 425 = 13175."),
        ("how long is lent it's more than forty days right", "It is 40 * 24 = 960."),
        ("how many grams in half a cup of flour", "It is 90 * 0.5 = 45."),
    ],
)
def test_a_sum_that_their_numbers_do_not_bear_out_is_never_done(tmp_path, words, working):
    desk = Desk(tmp_path, lambda _: working, last_reply="The total is 90.")
    assert not run(desk, words).ok
    assert not desk.of(Call)
    assert len(desk.of(Request)) <= 1


@pytest.mark.parametrize(
    ("words", "lent"),
    [
        ("split that three ways", True),
        ("and with 5 percent on top", True),
        ("what's that a year", True),
        ("there's 4 of us so what's that each", True),
        ("so gym is 35 a month what's that a year", False),
        ("it's 80 what's half of that", False),
    ],
)
def test_the_last_result_is_lent_only_to_a_sum_that_needs_it(tmp_path, words, lent):
    run(desk := Desk(tmp_path, lambda _: "No idea.", last_reply="The total is 90."), words)
    assert ("90" in desk.of(Request)[0].messages[-1]["content"]) == lent


@pytest.mark.parametrize(
    ("formula", "line"),
    [
        ("mean([1, 2, 6]) * 2", "The average of 1, 2 and 6, then times 2, is 6."),
        ("(1 + 2) * (3 + 4)", "3 plus 4 is 7, and 1 plus 2, then times 7, is 21."),
        ("+".join("1" * 100), "The answer is 100."),
    ],
)
def test_a_given_formula_is_said_without_brackets(tmp_path, formula, line):
    assert run(Desk(tmp_path), "work it out", {"expression": formula}).text == line


def test_a_result_is_found_again_through_its_separators():
    assert result_in("8,650 divided by 3 is about 2,883.33.") == "2883.33"


def test_a_result_is_no_memory(monkeypatch):
    learnt = []
    monkeypatch.setattr("assistant.life.life.Life.learnt", lambda *given: learnt.append(given))
    story = Story()
    story.types(0, "What is 170 times 23?")
    story.until(5)
    assert (story.texts("say"), learnt) == (["170 times 23 is 3,910."], [])


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("how many minutes in a day", "1 day is 1,440 minutes."),
        ("How many tablespoons are in a quarter cup?", "A quarter of a US cup is 4 tablespoons."),
    ],
)
def test_how_many_of_one_unit_in_another_needs_no_model(words, line):
    story = Story()
    story.types(0, words)
    story.until(5)
    assert (story.texts("say"), story.model.requests) == ([line], [])


def test_ounces_are_no_pence():
    line = converted("how many kilos in 7 pounds 11 ounces")
    assert not line or "3.49" in line


def test_a_percent_is_no_cents():
    assert "80.15" not in amounts("the bill was 80 dollars 15 percent tip how much is that")


@pytest.mark.parametrize(("said", "value"), [("3/4 divided by 1/4", "3"), ("2 divided by 1/2", "4")])
def test_a_typed_fraction_is_one_number(said, value):
    assert calculate(plain(said)) == value
