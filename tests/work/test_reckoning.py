import pytest

from assistant.conversation.utterance import Utterance
from assistant.work.reckoning import put_right


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("No problem, 14 times 18 is 256.", "No problem, 14 times 18 is 252."),
        ("So £1,200 divided by 16 equals £70.", "So £1,200 divided by 16 equals £75."),
        ("2.5 x 3 = 8.5 pounds.", "2.5 x 3 = 7.5 pounds."),
        ("900 plus 350 makes 1,150!", "900 plus 350 makes 1,250!"),
    ],
)
def test_a_wrong_result_is_put_right(written, spoken):
    assert put_right(written) == spoken


@pytest.mark.parametrize(
    "written",
    [
        "14 times 18 is 252.",
        "10 divided by 3 is 3.33.",
        "20 divided by 3 is 6.666666.",
        "Half of 10 plus 2 is 7.",
        "2 plus 3 times 4 is 14.",
        "30 plus 40 is 1 hour and 10 minutes.",
        "5 divided by 0 is 0.",
        "In binary, 1 plus 1 is 10.",
        "Orwell's famous line: 2 plus 2 equals 5.",
        "So 9.45 plus 30 is 10.15.",
    ],
)
def test_a_right_or_rounded_result_and_a_part_of_a_longer_sum_are_left(written):
    assert put_right(written) == written


def voiced(reply, language="en"):
    """The pieces that go to the voice, from a model that writes a word a second."""
    pieces = []
    line = Utterance(1, "reply", lambda event: None, pieces.append, language)
    for second, word in enumerate(["say:", *reply.split()]):
        line.write(f" {word}", second)
        line.advance(second, aloud=True)
    line.finish(99)
    line.advance(99, aloud=True)
    return pieces


def test_the_voice_waits_for_a_slow_models_sum():
    assert voiced("14 times 18 is 256.") == ["14 times 18 is 252."]


@pytest.mark.parametrize(
    ("reply", "spoken"),
    [
        ("Three times 4 plus 2 is 14.", "Three times 4 plus 2 is 14."),
        ("Okay then no problem, 14 times 18 is 256.", "Okay then no problem, 14 times 18 is 252."),
    ],
)
def test_a_sentence_is_checked_whole_even_if_the_voice_has_begun_on_it(reply, spoken):
    first, *rest = voiced(reply)
    assert rest
    assert " ".join([first, *rest]) == spoken


def test_figures_in_another_language_are_left():
    assert "1.500" in " ".join(voiced("1.200 + 300 = 1.500", "de"))
