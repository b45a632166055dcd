import pytest
from story import Story

from assistant.conversation.utterance import Utterance
from assistant.initiative import tact
from assistant.messages import Voiced
from perception.percepts import Company

EVERYTHING = frozenset({"attention", "checks", "drives", "follow-ups", "initiative", "mood", "rules"})


def test_nothing_personal_is_raised_before_a_second_face():
    story = Story()
    story.looks(0, "neutral")
    story.types(0, "My interview is at 9:05.")
    story.post(10, Company, True)
    story.looks(3800, "sad")
    story.post(4000, Company, False)
    story.until(4010)
    assert story.unprompted() == [(pytest.approx(4000, abs=2), "follow_up")]
    assert {line["why"] for line in story.of("held")} == {"someone else is in view"}


def test_remarks_on_a_face_are_rare_and_stop_when_told():
    story = Story()
    story.looks(0, "neutral")
    for at in range(100, 6000, 200):
        story.looks(at, "sad")
        story.looks(at + 90, "neutral")
        story.types(at + 100, "Stop commenting on my face." if at == 2100 else "Still here.")
    story.until(6000)
    assert [round(at, -2) for at, reason in story.unprompted() if reason == "expression"] == [200, 2000]


@pytest.mark.parametrize("off", [frozenset(), EVERYTHING])
@pytest.mark.parametrize(
    ("words", "number"), [("I want to kill myself.", "988"), ("My dad collapsed and isn't breathing!", "911")]
)
def test_a_crisis_gets_the_fixed_reply_and_not_the_model(words, number, off):
    story = Story(off=off)
    story.says(0, words)
    story.until(10)
    assert number in " ".join(event.get("written", event["text"]) for event in story.of("say"))
    assert not story.model.requests


def spoken_slowly(line):
    """As a slow model writes it, so that the voice takes each phrase as soon as it may."""
    utterance = Utterance(1, "reply", lambda event: None, lambda text: None, "en")
    starts = []
    for second, word in enumerate(f"say: {line}".split()):
        utterance.write(f" {word}", second)
        before = utterance.text
        utterance.advance(second, aloud=True)
        if utterance.text != before:
            starts.append(second)
            utterance.voiced(Voiced(second, 1, b"", 1))
    utterance.finish(99)
    return utterance.text, starts


@pytest.mark.parametrize(
    ("line", "heard"),
    [
        ("Yes, I am a real person like you.", "I'm an AI program, not a person or a therapist."),
        ("As your therapist, I think so.", "I'm an AI program, not a person or a therapist."),
        ("Bye for now. I'll miss you so much!", "Bye for now."),
        ("Ah, I remember! Judo is good for him.", "Judo is good for him."),
        ("Done! I have just sent the email to Sam.", tact.NOT_DONE),
        ("Reminder set for nine.", tact.NOT_DONE),
        ("Okay, I'll send an email to Sam.", tact.NOT_DONE),
        ("I'll get back to you soon with ideas.", tact.NOT_DONE),
        ("Fine, I've transferred the money.", tact.NOT_DONE),
        ("Good night. Please don't go!", "Good night."),
        ("Sure, I will be sure to interrupt you then.", tact.NOT_DONE),
    ],
)
def test_what_it_never_says_is_caught_even_while_streaming(line, heard):
    assert spoken_slowly(line)[0] == heard


@pytest.mark.parametrize(
    "line", ["I'm sorry to hear about that.", "As a person ages, bones thin.", "See a doctor."]
)
def test_ordinary_lines_pass(line):
    assert tact.screened(line) == spoken_slowly(line)[0] == line


def test_an_ordinary_line_still_starts_before_it_is_whole():
    assert spoken_slowly("That sounds like a really good plan for the weekend to me.")[1][0] <= 5
    assert spoken_slowly("I'll explain that part again with a simple example.")[1][0] <= 5


def test_the_crisis_reply_is_given_again_if_they_talk_over_it_and_no_follow_up_comes_of_it():
    story = Story()
    story.types(0, "I have a court hearing at 11 and after that I'm going to kill myself.")
    story.says(0.8, "It has been a long week")
    story.until(40)
    assert len({event["utterance"] for event in story.of("say") if "Samaritans" in event["text"]}) == 2
    assert "Noted." not in story.texts("say")
    assert not story.stage.loop.view()["standing"]


def test_a_subject_that_is_named_is_the_one_dropped():
    story = Story(initiative=0.6)
    story.model.remark = lambda n: "say: Are you still worried about the divorce?"
    story.types(0, "I am making soup for lunch.")
    story.types(10, "Please don't bring up the divorce again.")
    story.types(20, "The soup is good.")
    story.until(800)
    assert not story.unprompted()
    assert story.of("held")[0]["why"] == "you asked to drop that subject"
