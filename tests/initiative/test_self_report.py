"""Questions about its own workings are answered from the record."""

import pytest
from story import Story

from assistant.messages import OffRecord


def answer(story, at, question):
    story.types(at, question)
    story.until(at + 1)
    return " ".join(each["text"] for each in story.of("say", reason="reply") if each["at"] >= at)


@pytest.mark.parametrize("question", ["Why did you say that?", "why do you ask", "What prompted that?"])
def test_it_gives_the_real_reason_for_a_remark(question):
    story = Story()
    story.looks(0, "neutral")
    story.types(0, "Morning.")
    story.looks(20, "sad")
    assert "because your face has read as" in answer(story, 120, question)


def test_it_names_the_memory_or_the_tool_behind_an_answer_or_says_there_was_none():
    story = Story()
    story.model.reads = {"really use": 'do: explain("source")'}
    story.types(0, "My cat is called Mango.")
    story.restarts(10, 90_000)
    story.types(90_010, "What is my cat called?")
    assert "telling me, My cat is called Mango" in answer(story, 90_020, "How did you know?").replace(
        '"', ""
    ).replace("“", "")
    story.types(90_040, "What is 12 times 31?")
    story.types(90_044, "Thanks.")
    assert answer(story, 90_048, "How did you get that?") == "I used my calculator tool."
    assert answer(story, 90_054, "Did you really use a calculator?") == "I used my calculator tool."
    story.types(90_060, "Who wrote Emma?")
    assert answer(story, 90_070, "Where did you get that?").startswith("That came from this talk")


def test_it_reports_a_sleep_only_if_it_had_one():
    story = Story(idle=30)
    assert "shows none" in answer(story, 0, "Did you dream last night?")
    assert "shows no rest" in answer(story, 15, "Were you asleep?")
    story.types(300, "Good morning!")
    assert "I rested for" in answer(story, 305, "What have you been up to?")
    assert "I rested for" in answer(story, 320, "Did you sleep well?")


def test_its_account_of_an_absence_has_the_reminders_that_rang_in_it_and_no_earlier_ones():
    story = Story()
    story.types(0, "Remind me in 1 minute to stretch.")
    story.types(100, "Remind me in 2 minutes to call Jo.")
    told = answer(story, 280, "What have you been up to?")
    assert told.startswith("Since you last spoke, I said: “Here's your reminder to call Jo.”")
    assert "stretch" not in told


def test_of_many_reminders_it_repeats_the_latest_and_says_that_there_were_more():
    story = Story()
    for minutes, task in enumerate(["stretch", "call Jo", "eat", "post the card"], 1):
        story.types(5 * minutes, f"Remind me in {minutes} minutes to {task}.")
    told = answer(story, 290, "What have you been up to?")
    assert [task in told for task in ("stretch", "call Jo", "eat", "post the card")] == [
        False,
        True,
        True,
        True,
    ]
    assert "Earlier reminders are on the page." in told


def test_it_claims_a_face_only_when_it_has_one():
    story = Story('do: explain("face")')
    assert "can't see a face" in answer(story, 0, "Can you see my face?")
    story.looks(5, "happy")
    assert "happy" in answer(story, 10, "What's my expression right now?")


def test_off_the_record_it_has_nothing_to_go_by():
    story = Story()
    story.post(0, OffRecord, True)
    assert "nothing to check" in answer(story, 0.5, "How did you know that?")


@pytest.mark.parametrize(
    "question",
    [
        "How do you know if an egg is fresh?",
        "Why did you say that?",
        "How do I look after a fern?",
        "Can you read me a story?",
        "Do you like Dreamworks films?",
        "Where did this tradition come from?",
    ],
)
def test_other_questions_are_the_models(question):
    story = Story("say: Hello.", "say: Like so.")
    story.types(0, "Morning.")
    assert answer(story, 10, question) == "Like so."


@pytest.mark.parametrize("question", ["what can you do?", "Hi! What are you able to do?"])
def test_it_offers_only_what_is_switched_on(question):
    assert "set reminders" in answer(Story(), 0, question)
    offered = answer(Story(off=frozenset({"tools"})), 0, question)
    assert "reminders" not in offered
    assert "ask how something went" in offered
    assert answer(Story(), 0, "My laptop died, what can you do?") == "Noted."
