from datetime import timedelta

import pytest

DAYS = timedelta(days=3)


def test_a_corrected_date_is_recalled_with_its_subject(life):
    old = life.say("My exam is on the 3rd")
    new = life.say("Actually, it's on the 5th")
    best = life.memory.recall("when is my exam?")[0]
    assert (best.text, best.trust) == ("My exam is on the 5th", "inference")
    assert "3rd" not in " ".join(life.recall("when is my exam?"))
    assert life.memory.get(old.id).superseded_by == new.id
    life.say("Sorry, I meant the 6th")
    assert life.relevant("when is my exam?") == ["My exam is on the 6th"]
    assert "5th" not in " ".join(life.recall("when is my exam?"))


@pytest.mark.parametrize(
    ("old", "new", "question", "right", "wrong"),
    [
        ("I live in Leeds", "I've moved to York", "Where do I live?", "York", "Leeds"),
        ("i live in leeds", "i live in york now", "Where do I live?", "york", "leeds"),
        ("I live in Porto with my dog Rex.", "We moved to Oslo.", "What's my dog called?", "Rex", "Porto"),
        ("I work at Tesco.", "I work at Boots now.", "Where do I work?", "Boots", "Tesco"),
        (
            "My favourite colour is red.",
            "My favourite colour is teal.",
            "My favourite colour?",
            "teal",
            "red",
        ),
        (
            "My exam is on Monday.",
            "My exam has been moved to Friday.",
            "When is my exam?",
            "Friday",
            "Monday",
        ),
        ("My flight is at 3pm.", "Actually my flight is at 5:30.", "When is my flight?", "5:30", "3pm"),
        ("My dog is called Rex.", "Actually, my dog is called Max.", "What's my dog called?", "Max", "Rex"),
    ],
)
def test_days_later_a_newer_fact_supersedes(life, old, new, question, right, wrong):
    life.say(old, "I like toast.", new, apart=DAYS)
    assert right in " ".join(life.relevant(question))
    assert wrong not in " ".join(life.recall(question))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("My sister is called Anna.", "My sister is called Beth."),
        ("My sister is called Anna.", "Actually, my other sister is called Beth."),
        ("My exam is on the 3rd.", "Actually, my party is on the 5th."),
        ("My sister's exam is on the 3rd.", "Actually, my exam is on the 5th."),
        ("My exam is on the 3rd.", "Actually, is it on the 5th?"),
        ("I live in Leeds.", "My brother has moved to York."),
        ("I live in Leeds.", "I wish I lived in York."),
        ("I live in Leeds.", "I moved to York in 2009."),
        ("I live in Leeds.", "I've moved to Linux."),
        ("I work at Tesco.", "I work for Oxfam on Sundays."),
        ("My birthday is on the 3rd.", "My birthday is going to be fun."),
    ],
)
def test_what_is_not_plainly_a_correction_leaves_both(life, old, new):
    life.say(old, new)
    assert [(m.text, m.superseded_by) for m in life.memory.recent()] == [(new, None), (old, None)]


def test_it_does_not_reach_back_days(life):
    old = life.say("My exam is on the 3rd")
    life.say("Actually, it's on the 5th", apart=DAYS)
    assert life.memory.get(old.id).superseded_by is None


def test_a_change_that_cannot_be_restated_comes_along_with_what_it_changes(life):
    life.say("My exam is on the 3rd.", "Actually, it's been cancelled.")
    assert life.relevant("When is my exam?") == ["My exam is on the 3rd.", "Actually, it's been cancelled."]
