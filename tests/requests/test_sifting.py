"""Calls that a model adds unasked are dropped, and those beside them stand."""

import pytest
from asker import Asker

from assistant.models.embedder import Embedder


@pytest.mark.parametrize(
    ("words", "written", "actions"),
    [
        ("how long have the spuds got", 'do: agenda("spuds")\ndo: timer("12:30", "spuds")', ["agenda"]),
        (
            "in 40 minutes tell me to go",
            'do: timer("40 minutes")\ndo: remind("40 minutes", "go")',
            ["remind"],
        ),
        ("let my bank know i am abroad", 'do: cannot_contact()\ndo: note("i am abroad")', []),
        ("text Sam and nudge me at 4", 'do: cannot_contact()\ndo: remind("at 4")', ["remind"]),
        (
            "nudge me about the rent and put jam on the list",
            'do: remind("at 5", "the rent")\ndo: list_add("shopping", "jam")',
            ["remind", "list_add"],
        ),
    ],
)
def test_one_request_gives_one_deed(words, written, actions):
    story = Asker()
    story.ask(words, written)
    assert [action for action, _ in story.did] == actions


@pytest.mark.parametrize("guess", ["do: agenda()", 'do: remind("at 5", "idea")'])
def test_a_second_reading_counts_only_for_a_change_in_their_own_words(guess):
    story = Asker(steerable=True)
    assert story.ask("i have no idea", "say: No worries.", guess, "say: That's fine.") == "That's fine."
    assert story.did == []


@pytest.mark.parametrize(
    ("words", "did"),
    [
        ("when was the boiler last serviced", []),
        ("i need reminding about the boiler", [("remind", "asked")]),
        ("erinnere mich bitte an den boiler", [("remind", "asked")]),
    ],
)
def test_a_reminder_with_a_made_up_time_needs_a_turn_that_is_like_asking_for_one(words, did):
    story = Asker(embed=Embedder(lambda *_: None))
    story.ask(words, 'do: remind("at 9:15", "boiler")', "say: I don't know.")
    assert story.did == did
