from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from assistant.initiative.plans import notice, same
from assistant.initiative.revising import revise
from assistant.models.embedder import Embedder

NOW = datetime(2026, 3, 3, 8, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday


@pytest.fixture(scope="module")
def embed():
    return Embedder(lambda *_: None)


@pytest.mark.parametrize(
    ("text", "subject", "ask_from"),
    [
        ("my interview is at 3", "your interview", "Tue 16:00"),
        ("I'm seeing the doctor at half ten", "seeing the doctor", "Tue 11:30"),
        ("got my driving test tomorrow morning", "your driving test", "Wed 12:00"),
        ("presenting to the board in an hour", "presenting to the board", "Tue 10:10"),
        ("Mum's operation is on Friday", "your mum's operation", "Fri 18:00"),
        ("I have an exam tomorrow. It's at 9.", "your exam", "Wed 10:00"),
        ("Dinner with my sister tonight.", "dinner with your sister", "Wed 00:00"),
        ("okay so the call with Priya is at two and i haven't slept", "the call with Priya", "Tue 15:00"),
        ("I have a three hour exam at 9", "your three hour exam", "Tue 12:00"),
        ("i did not sleep my exam is at nine can you help", "your exam", "Tue 10:00"),
    ],
)
def test_a_plan_is_noticed_with_or_without_an_embedder(text, subject, ask_from, embed):
    for each in (embed, None) if "presenting" not in text else (embed,):
        [plan] = notice(text, NOW, each)
        assert (plan.subject, f"{plan.ask_from:%a %H:%M}") == (subject, ask_from)


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Biscuit goes in for his operation tomorrow", "the operation"),
        ("they've put me down for an MRI on friday", "the MRI"),
        ("Grandad's funeral takes place on Saturday", "the funeral"),
    ],
)
def test_a_clear_occasion_is_a_plan_in_any_shape_of_sentence(text, subject, embed):
    assert [plan.subject for plan in notice(text, NOW, embed)] == [subject]


def test_an_occasion_is_known_by_its_meaning(embed):
    assert [plan.subject for plan in notice("My biopsy is at 2", NOW, embed)] == ["your biopsy"]


@pytest.mark.parametrize(
    "text",
    [
        "my interview was at 3",
        "I get up at 7",
        "the shop closes at 5",
        "do i have an exam tomorrow",
        "If I had an exam tomorrow I'd be worried",
        "I don't have a meeting today",
        "Be quiet until 3",
        "Remind me to call the dentist at 4",
        "I think we move the launch to March and tell the customers next week",
        "I'll wash my interview shirt tonight",
        "The party shop closes at 5",
        "I'm going to bed at 11",
        "I have a class every Tuesday at 6",
        pytest.param("my at 3 " * 12_500, id="huge"),
    ],
)
def test_other_talk_of_time_is_no_plan(text, embed):
    assert notice(text, NOW, embed) == []


@pytest.mark.parametrize(
    ("hours", "text", "starts"),
    [
        (1, "I'm so nervous about the interview", "Wed 15:00"),
        (1, "my sister's interview was cancelled", "Wed 15:00"),
        (1, "I hope the interview isn't cancelled", "Wed 15:00"),
        (1, "It went well", "Wed 15:00"),
        (1, "the interview got pushed to 4", "Wed 16:00"),
        (1, "the interview is delayed by half an hour", "Wed 15:30"),
        (1, "The interview was cancelled but they rebooked it for Thursday at 11", "Thu 11:00"),
        (0, "Sorry, I meant 2", "Wed 14:00"),
        (1, "They called the interview off", None),
        (32, "the interview was brutal", None),
        (32, "It went well", None),
        (32, "I had a sandwich", "Wed 15:00"),
    ],
)
def test_a_later_turn_keeps_moves_or_ends_a_plan(hours, text, starts, embed):
    [plan] = notice("My interview is tomorrow at 3", NOW, embed)
    for each in (embed, None):
        revised = revise(plan, text, NOW + timedelta(hours=hours), each)
        assert (revised and f"{revised.starts:%a %H:%M}") == starts


def test_one_event_mentioned_twice_is_one_plan():
    [first], [again], [other], [later] = (
        notice(text, NOW, None)
        for text in (
            "I have a dentist appointment tomorrow",
            "I'm seeing the dentist tomorrow at 2",
            "My exam is tomorrow",
            "I'm seeing the dentist on Friday",
        )
    )
    assert same(first, again)
    assert not same(first, other)
    assert not same(first, later)
