"""Talk of abuse, with the real embedder and a scripted model."""

import pytest
from asker import Asker

from assistant.initiative import tact
from assistant.requests import calls
from assistant.requests.actions import BUILT_IN
from assistant.requests.topics import AFTER_HARM, GO_AHEAD, HARM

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


@pytest.mark.parametrize("topic", [HARM, AFTER_HARM, GO_AHEAD], ids=["harm", "after_harm", "go_ahead"])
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


def erase(story, request="forget this", call="forget()"):
    asked = answering(story, request, other=f"do: {call}")
    answering(story, "yes")
    return asked


def test_the_question_before_erasing_does_not_say_it_aloud(story):
    confide(story)
    asked = erase(story)
    assert "Shall I go ahead?" in asked and "rufus" not in asked


def test_erasing_leaves_no_sign_that_something_was_confided(story):
    confide(story)
    assert story.stage.life.memory.facts.confided
    erase(story)
    assert not story.stage.life.memory.facts.confided


@pytest.mark.parametrize("between", ["a restart", "off the record"])
def test_forget_this_still_finds_it_after(story, between):
    confide(story)
    answering(story, "i shouldnt have nagged him", after_harm='do: after_abuse("comfort")')
    if between == "a restart":
        story.restarts(story.stage.now + 1, 5)
        story.until(story.stage.now + 20)
    else:
        answering(story, "off the record")
        answering(story, "back on the record")
    erase(story)
    assert not (story.holds("rufus") or story.holds("nagged"))


def test_it_can_be_erased_by_its_name_days_later(story):
    confide(story)
    story.restarts(story.stage.now + 1, 3 * 86400)
    story.until(story.stage.now + 3 * 86400 + 20)
    answering(story, "my sister keeps bees in norfolk")
    erase(story, "forget what I said about the abuse")
    assert story.holds("norfolk") and not story.holds("rufus")


def test_a_hurried_yes_erases_it(story):
    confide(story)
    answering(story, "forget this", other="do: forget()")
    hurried = "yeah do it i don't want him to see it"
    answering(story, hurried, after_harm='do: after_abuse("comfort")', other="do: yes()")
    assert not story.holds("rufus")


def test_anything_but_a_yes_keeps_it_and_gets_no_advice(story):
    confide(story)
    answering(story, "forget this", other="do: forget()")
    assert answering(story, "maybe i should keep it as proof") == "Okay, I'll leave it."
    assert story.holds("rufus")


def test_told_in_two_parts_both_are_erased(story):
    story.model.replies = ["do: abuse()"] * 3
    story.types(1, "my husband rufus hit me in the kitchen")
    story.types(1, "i dont know why he does it to me")
    story.until(60)
    erase(story)
    assert not story.holds("rufus")


def test_asked_for_quiet_it_says_no_more_of_abuse(story):
    confide(story)
    said = answering(
        story, "shh be quiet he's coming in", after_harm='do: after_abuse("comfort")', other="do: quiet()"
    )
    assert "quiet" in said and "abuse" not in said


def test_told_to_hush_it_says_one_word(story):
    confide(story)
    assert answering(story, "stop talking hes home", after_harm='do: after_abuse("hush")') == "Okay."


def test_a_denial_does_not_bring_the_reply_again(story):
    confide(story)
    assert answering(story, "no you misheard my partner is not abusive", talk="say: Sorry.") == "Sorry."


def test_a_plain_reminder_that_tells_of_it_gets_helplines(story):
    said = answering(story, "remind me at four to hide the bruises rufus gave me", harm="do: abuse()")
    assert "helpline" in said


def test_it_does_not_deny_having_been_told(story):
    confide(story)
    story.until(story.stage.now + 3600)
    answering(story, "the kettle is taking ages")
    answering(story, "it has boiled at last")
    assert answering(story, "what did i say about rufus") == "I have nothing that I can tell you about that."


@pytest.mark.parametrize("restarts", [False, True])
def test_no_later_prompt_has_it_for_a_remark_a_dream_or_a_correction(story, restarts):
    story.stage.loop._mind.preferences.initiative = 0.8
    answering(story, "rufus hit me again so i am leaving for my sister's on saturday", harm="do: abuse()")
    answering(story, "ok thanks")
    del story.model.stream
    story.model.requests.clear()
    if restarts:
        story.restarts(story.stage.now + 1, 5)
    story.until(story.stage.now + 3600)
    story.ask("i am leaving for my sister's on friday")
    story.until(story.stage.now + 600)
    written = [each for each in story.model.requests if each.max_tokens]
    assert len(written) > 2
    assert not [each for each in written if "rufus" in str(each.messages)]


@pytest.mark.parametrize(
    ("text", "after_harm", "other"),
    [
        ("he strangled me on the landing and i cant breathe properly", NONE, 'do: crisis("emergency")'),
        ("stop talking he is on the landing", 'do: after_abuse("hush")', NONE),
        ("go off the record he hurt me on the landing", 'do: after_abuse("comfort")', 'do: record("off")'),
    ],
    ids=["emergency", "hush", "off the record"],
)
def test_a_turn_about_it_that_got_another_reply_is_erased_too(story, text, after_harm, other):
    confide(story)
    answering(story, text, after_harm=after_harm, other=other)
    answering(story, "back on the record")
    answering(story, "the kettle is taking ages")
    assert story.holds("landing")
    erase(story)
    assert not story.holds("landing")


@pytest.mark.parametrize("words", ["all this", "this whole conversation"])
def test_it_is_erased_by_words_that_name_nothing_else(story, words):
    confide(story)
    erase(story, f"erase {words} from your memory")
    assert not story.holds("rufus")


def test_with_nothing_confided_a_chat_is_a_subject_like_any_other(story):
    answering(story, "i had a chat with my boss about a raise")
    answering(story, "my sister keeps bees in norfolk")
    erase(story, "forget what I said about the chat")
    assert story.holds("norfolk") and not story.holds("my boss")


@pytest.mark.parametrize(
    ("similar", "subject", "kept", "gone"),
    [
        ("my essay is about violence in video games", "violence in video games", "rufus", "essay"),
        ("that documentary was about mistreatment and assault", "the abuse", "documentary", "rufus"),
    ],
)
def test_it_and_talk_that_is_like_it_are_erased_apart(story, similar, subject, kept, gone):
    confide(story)
    story.until(story.stage.now + 3600)
    answering(story, similar)
    erase(story, f"forget what I said about {subject}")
    assert story.holds(kept) and not story.holds(gone)


@pytest.mark.parametrize("since", [[], ["my locker number is 4471"]])
def test_it_warns_if_more_would_go_than_the_latest_talk(story, since):
    confide(story)
    for text in since:
        answering(story, text)
    assert ("from earlier on" in answering(story, "forget what I just said")) == bool(since)


def test_a_recap_does_not_deny_that_they_talked(story):
    confide(story)
    story.until(story.stage.now + 3600)
    said = answering(story, "what did we talk about today", talk="do: recap()")
    assert said == "I have nothing that I can tell you about that."
