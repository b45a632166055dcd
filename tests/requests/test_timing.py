"""What the rest of a sentence adds to the time that the model copied from it."""

from datetime import UTC, datetime

import pytest
from asker import Asker

from assistant.requests.timing import as_said
from assistant.times.phrases import Unclear, repeats, schedule

NOW = datetime(2027, 1, 4, 6, tzinfo=UTC)  # a Monday


def heard(sentence):
    """The model copies the words in brackets."""
    before, copied, after = sentence.replace("]", "[").split("[")
    return schedule(as_said(copied, f"{before}{copied}{after}".split()), NOW)


@pytest.mark.parametrize(
    ("sentence", "hour"),
    [
        ("trash goes out wednesday nights so remind me [every wednesday at seven]", 19),
        ("trash goes out wednesday nights so remind me every wednesday [at seven]", 19),
        ("remind me [every wednesday at seven] to do the bins because they go wednesday evening", 19),
        ("guests come tomorrow night so remind me [tomorrow at eight] to thaw the fish", 8),
        ("i take my pill sunday nights so remind me [sundays at ten]", 22),
        ("my flight is friday morning so remind me [friday at five]", 5),
        ("trash goes out wednesday nights so remind me [every wednesday at seven am]", 7),
        ("trash goes out tuesday nights so remind me [every wednesday at seven]", 7),
        ("evening remind me [tomorrow at seven] to stretch", 7),
        ("happy friday morning remind me [friday at five] to lock up", 17),
        ("i slept badly last night so remind me [today at seven] to stretch", 7),
        ("i forgot last wednesday night so remind me [wednesday at seven]", 7),
        ("i was out wednesday night so remind me [wednesday at seven]", 7),
        ("i can't do friday night so remind me [friday at seven]", 7),
        ("remind me [at ten] to book a table for tonight", 10),
        ("remind me [friday at nine] to tell jo the party is friday night", 9),
        ("a nudge [friday at nine] to tell jo the party is friday night", 9),
        ("i need a table for friday night so remind me [friday at nine]", 9),
        ("the party is saturday night so remind me [saturday at ten] to buy wine", 10),
        ("the exam is tomorrow morning so remind me [tomorrow at two] to ring mum", 14),
        ("my flight is tomorrow evening so wake me [tomorrow at seven]", 7),
    ],
)
def test_a_part_of_the_same_day_settles_the_hour(sentence, hour):
    assert heard(sentence).at.hour == hour


def test_the_settled_hour_is_what_is_set():
    said = "trash goes out wednesday nights so remind me every wednesday at seven"
    assert "7:00 pm" in Asker().ask(said, 'do: remind("every wednesday at seven", "trash")')


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("first of [every month at nine] bug me", "09:00 every month on the 1st"),
        ("on the last day of every month [at nine] in the evening", "21:00 every month on the last day"),
        ("bug me every june third [at nine]", "09:00 every year on 3 June"),
        ("[every 5th at nine] twenty dollars is due", "09:00 every month on the 5th"),
    ],
)
def test_a_repeat_keeps_its_date(sentence, expected):
    found = heard(sentence)
    assert f"{found.at:%H:%M} {repeats(found)}" == expected


def test_part_of_a_repeat_that_cannot_be_kept_is_refused_too():
    with pytest.raises(Unclear, match="can't repeat"):
        heard("bug me the last working day of every month [at nine]")


@pytest.mark.parametrize(
    ("sentence", "hour"),
    [("[every evening] at nine tell me to lock up", 21), ("poke me at seven [tomorrow morning] about it", 7)],
)
def test_an_hour_that_the_model_left_out_is_put_back(sentence, hour):
    assert heard(sentence).at.hour == hour


@pytest.mark.parametrize(
    ("sentence", "hour"),
    [
        ("remind me [tomorrow evening] ten people are coming", 18),
        ("remind me [at bedtime] two tablets", 22),
        ("remind me every day [at night] 2 pills", 20),
        ("remind me to put the heating at 20 [tomorrow morning]", 9),
        ("remind me [tomorrow morning] at 3 i have the dentist", 9),
    ],
)
def test_a_number_beside_a_day_is_not_taken_for_its_hour(sentence, hour):
    assert heard(sentence).at.hour == hour
