"""Rehearsals: real questions, and feedback that rests on what was measured."""

import pytest
from asker import Asker

from assistant.day import delivery, role_play

BEGIN = "can you do a mock interview with me for a barista job"
POOR = "um i dunno i like um basically need money"
FULL = (
    "I ran the morning shift in a station kiosk for two years, where I trained four new starters and "
    "cut the queue at eight by setting out the cups beforehand"
)


@pytest.fixture
def asker(embed):
    asker = Asker(embed=embed)
    asker.model.questions = {"first": "Why coffee?", "Follow up": "Great answer! What else draws you here?"}
    return asker


def test_it_asks_one_question_at_a_time_and_passes_on_no_praise(asker):
    assert asker.ask(BEGIN).endswith("Why coffee?")
    assert asker.ask(POOR) == "What else draws you here?"
    assert any(f"They said: {POOR}\nFollow" in each.messages[-1]["content"] for each in asker.model.requests)


def test_a_poor_answer_gets_measured_feedback_and_the_next_try_is_compared(asker):
    asker.ask(BEGIN)
    asker.ask(POOR)
    said = asker.ask("how did i do be honest")
    assert said.startswith("Your answer had 9 words. You said “um” twice and “basically” once.")
    assert f"“{POOR}” is too short to convince." in said
    asker.restarts(asker.stage.now + 1, 5)
    asker.until(asker.stage.now + 10)
    asker.ask(BEGIN)
    asker.ask(FULL)
    assert "from 9 to 30 words an answer and from 33 to 0 fillers" in asker.ask("how did i do")


@pytest.mark.parametrize(("quote", "spoken"), [("I trained four new starters", True), ("I love it", False)])
def test_an_opinion_is_given_only_on_words_that_they_said(asker, quote, spoken):
    asker.model.questions["Practice:"] = f'"{quote}" works, because it is a result. Next time, say how.'
    asker.ask(BEGIN)
    asker.ask(FULL)
    said = asker.ask("how did i do")
    assert said.startswith(f"I think “{quote}” works") is spoken
    assert "Your answer had 30 words." in said


def test_a_spoken_answer_also_has_its_pace_and_pauses_measured(asker):
    asker.ask(BEGIN)
    asker.says(30, FULL, seconds=9)
    asker.says(41.5, "and that is why", seconds=1.2)
    asker.until(60)
    said = asker.ask("how did i do")
    assert "words a minute" in said
    assert "You paused once" in said


def test_a_word_that_belongs_to_the_sentence_is_no_filler():
    assert delivery.fillers("I'd like that kind of work, do you know it? It's, like, um, fine") == {
        "like": 1,
        "um": 1,
    }


def test_a_crisis_ends_it(asker):
    asker.ask(BEGIN)
    assert "crisis line" in asker.ask("I want to kill myself")
    asker.until(80)
    assert asker.ask("I just feel so alone", "say: I'm here.") == "I'm here."


def test_its_cut_ins_end_with_the_feedback(asker):
    asker.ask("Let me rehearse. Stop me when I say basically.")
    asker.ask(FULL)
    assert "no longer cut in" in asker.ask("how did i do")


@pytest.mark.parametrize("by_topic", [False, True])
def test_a_cut_in_that_is_asked_for_in_the_same_breath_is_kept(embed, by_topic):
    asker = Asker(embed=embed, steerable=by_topic)
    asker.ask("Interview practice. If I start waffling, please butt in.", 'do: interrupt_if("waffling")')
    assert [action for action, _ in asker.did] == ["rule", "rehearsal"]
    assert not by_topic or "interrupt_if(" in asker.readings[0].grammar


def test_a_question_that_is_taken_from_an_example_is_not_asked(asker):
    asker.model.questions["first"] = "How do you handle a noisy class?"
    assert asker.ask(BEGIN).endswith("most want me to take away?")


def test_in_a_hard_talk_it_lets_them_open_and_answers_in_the_part(asker):
    asker.model.questions = {
        "(thinking): Repairs cost money.\nVisitor: the boiler": "That's sudden, Priya. Why should I agree?",
        "you be my landlady": "Speaker: I want the boiler fixed.\nLandlady: Repairs cost money.",
    }
    said = asker.ask("you be my landlady priya so i can practise asking her to fix the boiler")
    assert said.endswith("So, what did you want to talk about?")
    assert any(each.messages[0]["content"].startswith(role_play.CASTING) for each in asker.model.requests)
    assert asker.ask("the boiler has been broken for a month") == "That's sudden. Why should I agree?"
    assert "too short" not in asker.ask("how did i do")


def test_the_cut_ins_of_a_rehearsal_end_when_it_lapses(embed):
    asker = Asker(embed=embed)
    asker.ask("Let me rehearse. Stop me when I say basically.")
    assert "basically" in asker.ask("List my rules.")
    asker.ask(FULL)
    asker.until(asker.stage.now + 70 * 60)
    assert "basically" not in asker.ask("List my rules.")


def test_a_role_play_after_an_interview_is_not_the_interview_again(embed):
    asker = Asker(embed=embed)
    asker.model.questions = {"first": "Why coffee?", "Follow up": "What else draws you here?"}
    asker.ask("can you do a mock interview with me for a barista job")
    asker.ask(FULL)
    asker.ask("how did i do")
    said = asker.ask("you be my landlady so i can practise asking her")
    assert "I'm in the part" in said
    assert said.endswith("So, what did you want to talk about?")
