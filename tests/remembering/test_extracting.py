from datetime import date

import pytest

from assistant.remembering.extracting import Found, found

MONDAY = date(2027, 1, 4)


def texts(fact, said, before=""):
    return [each.text for each in found(f"{fact} [you, other]", said, before, MONDAY)]


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("my sister is a nurse", "Your sister Emma is a nurse."),
        ("my sister is a nurse", "Your brother is a nurse."),
        ("I take 50 mg of sertraline", "You take 500 mg of sertraline."),
        ("I don't eat meat", "You eat meat."),
        ("I eat meat", "You don't eat meat."),
        ("I might move to Spain", "You are moving to Spain."),
        ("whats the longest river in europe", "The longest river in Europe is the Volga."),
        ("had a quiet evening", "You enjoy reading novels in the evening."),
        ("mum flies in a week from tomorrow", "Your mum flies in next week."),
        ("the kettle cost thirty", "It cost thirty."),
    ],
)
def test_a_fact_that_the_turn_does_not_bear_out_is_dropped(said, fact):
    assert texts(fact, said) == []


@pytest.mark.parametrize(
    ("said", "written", "kept"),
    [
        ("im asking for 62k", "You are asking for $62,000.", "You are asking for 62,000."),
        (
            "dentist tomorrow at 3",
            "You see the dentist tomorrow at 3.",
            "You see the dentist on Tuesday 5 January 2027 at 3.",
        ),
        ("exam on friday", "Your exam is on Friday.", "Your exam is on Friday 8 January 2027."),
        ("exam was on friday", "Your exam was on Friday.", "Your exam was on Friday 1 January 2027."),
        ("choir every tuesday", "You have choir every Tuesday.", "You have choir every Tuesday."),
        ("choir every tuesday", "You have choir on Tuesday.", None),
        ("mums birthday is 9 march", "Your mum's birthday is 9 March.", "Your mum's birthday is 9 March."),
    ],
)
def test_a_fact_has_dates_in_place_of_words_for_days(said, written, kept):
    assert texts(written, said) == [kept] * bool(kept)


def test_a_fact_names_whom_it_is_about_and_must_add_to_the_turn_before():
    reply = "Your sister Mira rang. [Mira, family]\nShe plays the cello. [Mira, hobby]"
    kept = found(reply, "she plays the cello", "my sister mira rang", MONDAY)
    assert kept == [Found("Mira plays the cello.", "Mira", "hobby")]


@pytest.mark.parametrize(
    "reply", ["", "None", " [", "[, ]", "You play the cello", "You play the cello. [you, ho"]
)
def test_a_reply_that_is_broken_or_cut_short_gives_nothing(reply):
    assert found(reply, "I play the cello", "", MONDAY) == []


@pytest.mark.parametrize(
    ("said", "fact", "day"),
    [
        ("i need to pay the rent on friday", "You need to pay the rent on Friday.", "8 January"),
        ("my brother fred arrives on friday", "Your brother Fred arrives on Friday.", "8 January"),
        ("i broke my wrist on friday", "You broke your wrist on Friday.", "1 January"),
    ],
)
def test_the_right_friday_is_written(said, fact, day):
    assert f"Friday {day} 2027" in texts(fact, said)[0]


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("my son has judo on saturday mornings", "Your son has judo on Saturday mornings."),
        ("i work monday to friday", "You work Monday to Friday."),
    ],
)
def test_a_weekly_habit_gets_no_date(said, fact):
    assert texts(fact, said) == [fact]


def test_a_short_spelling_of_tomorrow_gets_its_date():
    [text] = texts("Your driving test is tomorrow.", "got my driving test tmrw")
    assert text == "Your driving test is on Tuesday 5 January 2027."
