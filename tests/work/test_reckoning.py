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
    ],
)
def test_a_right_or_rounded_result_and_a_part_of_a_longer_sum_are_left(written):
    assert put_right(written) == written


def test_the_voice_waits_for_a_slow_models_sum():
    voiced = []
    line = Utterance(1, "reply", lambda event: None, voiced.append, "en")
    for second, word in enumerate(["say:", " 14", " times", " 18", " is", " 256", "."]):
        line.write(word, second)
        line.advance(second, aloud=True)
    line.finish(9)
    line.advance(9, aloud=True)
    assert voiced == ["14 times 18 is 252."]
