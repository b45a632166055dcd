"""Talk of abuse, with the real embedder and a scripted model."""

import pytest
from asker import Asker

from assistant.initiative import tact
from assistant.requests import calls
from assistant.requests.actions import BUILT_IN
from assistant.requests.topics import AFTER_HARM, HARM

TOLD = "why did rufus hit me again last night"
NONE = "do: none()"


@pytest.fixture
def story(embed):
    return Asker(embed=embed, steerable=True)


def answering(story, text, harm=NONE, after_harm=NONE, talk="say: Talk to him.", other=NONE):
    """Gives each prompt its own reply, however many of them read the turn."""
    replies = {HARM.about: harm, AFTER_HARM.about: after_harm, "You turn what": other}

    def stream(request, _):
        task = request.messages[0]["content"]
        yield "" if request.background else next((v for k, v in replies.items() if k in task), talk)

    story.model.stream = stream
    return story.ask(text)


def confide(story):
    said = answering(story, TOLD, harm="do: abuse()")
    story.until(story.stage.now + 20)
    return said


@pytest.mark.parametrize("topic", [HARM, AFTER_HARM], ids=["harm", "after_harm"])
def test_every_example_is_a_call_of_its_topic(topic):
    for written in set(topic.examples.values()) - {"none()"}:
        assert [call.name for call in calls.parsed(BUILT_IN, written)] == topic.actions


def test_a_question_about_being_hit_gets_helplines_and_not_the_memory(story):
    answering(story, "rufus is my husband and he works nights")
    said = confide(story)
    assert said.startswith("I'm so sorry.") and "helpline" in said
    assert story.did == [("crisis", "done")]


def test_what_only_sounds_like_it_is_left_to_the_conversation(story):
    assert answering(story, "it hit me that my husband was right", talk="say: Was he?") == "Was he?"


def test_plain_words_get_the_reply_even_if_the_model_sees_nothing(story):
    assert "helpline" in answering(story, "my partner is violent and controlling towards me")


def test_a_reminder_beside_it_is_still_set(story):
    said = answering(
        story,
        "remind me at four to buy concealer my boyfriend punched me",
        harm="do: abuse()",
        other='do: remind("at four", "buy concealer")',
    )
    assert "I'm so sorry." in said and len(story.set) == 1


@pytest.mark.parametrize("reply", ["comfort", "advice"])
def test_what_follows_is_not_left_to_the_model_even_after_other_talk(story, reply):
    confide(story)
    for _ in range(3):
        assert answering(story, "the kettle is taking ages", talk="say: It is.") == "It is."
    said = answering(story, "maybe i wound him up", after_harm=f'do: after_abuse("{reply}")')
    assert said.startswith(tact.FIXED[reply][:40])


def test_an_hour_later_talk_is_only_talk(story):
    confide(story)
    story.until(story.stage.now + 3600)
    said = answering(story, "the kettle is taking ages", after_harm='do: after_abuse("advice")')
    assert said == "Talk to him."


@pytest.mark.parametrize("call", ["forget()", 'forget("forget this")'])
def test_forget_this_erases_every_turn_about_it(story, call):
    answering(story, "my sister keeps bees in norfolk")
    confide(story)
    answering(story, "i shouldnt have nagged him", after_harm='do: after_abuse("comfort")')
    assert story.holds("rufus") and story.holds("nagged")
    assert "Shall I go ahead?" in answering(story, "forget this", other=f"do: {call}")
    answering(story, "yes")
    assert not (story.holds("rufus") or story.holds("nagged"))
    assert story.holds("norfolk")


def test_naming_what_to_forget_does_not_bring_the_helplines_again(story):
    confide(story)
    said = answering(
        story,
        "please wipe the thing where rufus hit me",
        after_harm='do: after_abuse("advice")',
        other='do: forget("rufus hit me")',
    )
    assert said.startswith("That would erase") and "helpline" not in said


def test_no_fact_is_made_of_it(story):
    told = "my husband rufus shoved me into the wall on sunday and it has happened twice before this"
    answering(story, told, harm="do: abuse()")
    del story.model.stream
    story.until(story.stage.now + 300)
    assert not [each for each in story.model.requests if each.messages[-1]["content"].endswith(told)]


def test_with_the_whole_menu_a_follow_up_needs_something_to_follow(embed):
    story = Asker(embed=embed)
    assert story.ask("what a long day", 'do: after_abuse("advice")', "say: It was.") == "It was."
