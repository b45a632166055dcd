"""Today's list, with the real embedder to route a turn, and a script for what the model finds in it."""

import pytest
from asker import Asker
from story import planned

from assistant.initiative import tact

THREE = "today i need to finish the report email priya and do some interview prep"


@pytest.fixture
def asker(embed):
    asker = Asker(embed=embed, steerable=True)
    asker.model.tasks[THREE] = "- finish the report\n- email priya\n- do some interview prep"
    return asker


def test_three_tasks_in_one_breath_are_kept_and_given_an_order(asker):
    asker.ask("My interview is at 2 pm.")
    said = asker.ask(THREE)
    assert [*asker.lists.values()] == [["finish the report", "email priya", "do some interview prep"]]
    assert said.endswith("I'd start with “do some interview prep”, since you have your interview at 2:00 pm.")
    assert asker.set == {}


def test_a_task_that_is_not_in_their_words_is_left_off(asker):
    asker.model.tasks[THREE] = "- finish the report\n- meet the board"
    asker.ask(THREE)
    assert [*asker.lists.values()] == [["finish the report"]]


def test_a_task_is_ticked_off_by_talking_but_not_when_only_begun(asker):
    asker.model.progress = {"half": "the report | begun", "gone": "the email to priya has gone | done"}
    asker.ask(THREE)
    assert "ticked" not in asker.ask("im about half way through the report")
    said = asker.ask("ok the email to priya has gone", "say: Well done, that one's away. I've noted it.")
    assert "I've ticked off “email priya”. That leaves finish the report and do some interview prep." in said
    assert tact.NOT_DONE not in said
    assert [*asker.lists.values()] == [["finish the report", "do some interview prep"]]
    asker.ask("Undo that.")
    assert len(*asker.lists.values()) == 3


def test_a_task_that_an_event_waits_on_is_brought_up_unless_they_dropped_the_subject(asker):
    asker.ask("My interview is at 11 am.")
    asker.ask(THREE)
    asker.restarts(50, 1800)
    asker.until(1900)
    assert asker.texts("say", reason="thought") == [
        "You have your interview at 11:00 am, and “do some interview prep” is still on your list."
    ]
    asker.ask("Don't bring up the report.")
    asker.restarts(1930, 24 * 3600)
    asker.until(24 * 3600 + 2050)
    assert asker.texts("say", reason="greeting")[-1].endswith(
        "yesterday: email priya and do some interview prep."
    )


def test_rambling_talk_cannot_change_the_list(asker):
    asker.ask(THREE)
    asker.ask("we had a grand afternoon by the river and my uncle told that story about the goat again")
    assert '"list_remove("' not in asker.readings[-1].grammar


@pytest.mark.parametrize(
    ("found", "then"),
    [
        (planned("the roofer's visit", "at three"), " I've noted the roofer's visit at 3:00 pm."),
        ("at three | other", ""),
    ],
)
def test_a_claim_to_have_noted_a_plan_waits_until_it_is_known_to_be_true(asker, found, then):
    asker.model.plans["roofer"] = found
    turn = "the roofer is coming round at three to look at the chimney and i hope its cheap"
    assert asker.ask(turn, "say: Good news. I'll remind you then.") == f"Good news.{then}"


def test_a_promise_after_a_likely_request_has_the_turn_read_again(embed):
    asker = Asker(embed=embed, steerable=True, language="de")  # where the whole menu is in view
    written = (
        "say: Ten past two it is! I'll remind you then.",
        'do: remind("ten two", "drain the beans")',
    )
    asker.ask("beans are soaking so give me a shout at ten past two to drain the beans", *written)
    assert [*asker.set.values()] == ["04 14:10:00"]


def test_a_plan_is_kept_beside_a_reminder_but_the_reminder_is_no_plan(asker):
    asker.model.plans["scan"] = f"{planned('your scan', 'at three')}\n{planned('your taxi', 'at two')}"
    asker.ask("my scan is at three so remind me at two to get a taxi", 'do: remind("at two", "get a taxi")')
    assert [each["text"] for each in asker.of("agenda")[-1]["today"]] == ["scan"]


def test_a_promise_about_a_plan_sets_no_reminder_that_was_not_asked_for(asker):
    asker.model.plans["results"] = planned("your biopsy results", "at eleven")
    written = "say: That's important. I'll remind you then.", 'do: remind("eleven", "biopsy results")'
    said = asker.ask("I'm getting my biopsy results at eleven.", *written)
    assert (said, asker.set) == ("That's important. I've noted your biopsy results at 11:00 am.", {})


def test_a_task_that_is_planned_again_is_listed_once_and_a_similar_one_stays(asker):
    asker.model.tasks["today"] = "- the leeds invoice\n- book flight to paris"
    asker.ask("today i need to do the leeds invoice and book flight to paris")
    asker.model.tasks["today"] = "- invoice for leeds\n- book flight from paris"
    asker.ask("today i need to do the invoice for leeds and book flight from paris")
    assert [*asker.lists.values()] == [
        ["book flight to paris", "invoice for leeds", "book flight from paris"]
    ]


@pytest.mark.parametrize("turn", ["right it's printed", "i've finished with the party list"])
def test_a_word_in_passing_ticks_nothing_off(asker, turn):
    asker.model.tasks["today"] = "- print the party photos"
    asker.ask("today i need to print the party photos")
    asker.model.progress = {"printed": "it's printed | done", "party": "the party list | done"}
    assert "ticked" not in asker.ask(turn, "say: Good.", "say: Good.")
