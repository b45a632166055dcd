import pytest
from asker import Asker

from assistant.initiative import tact


@pytest.mark.parametrize(
    ("words", "written", "until", "said"),
    [
        ("Be quiet until Friday", "", "08 09:00", "9:00 am on Friday"),
        ("I'm in a meeting until 12:30, keep it down", 'do: quiet("until 12:30")', "04 12:30", "12:30 pm"),
    ],
)
def test_a_quiet_is_set_and_its_end_is_told(words, written, until, said):
    story = Asker()
    assert said in story.ask(words, written)
    assert story.quiet_until == until


@pytest.mark.parametrize("words", ["Resume", "Never mind, talk to me"])
def test_a_quiet_is_extended_and_ended(words):
    story = Asker()
    story.ask("Be quiet for two hours.")
    story.ask("Be quiet for another 30 minutes")
    assert story.quiet_until == "04 11:30"
    story.ask(words)
    assert story.quiet_until is None


def test_a_correction_just_after_a_quiet_moves_the_quiet():
    story = Asker()
    story.ask("Be quiet until 2.")
    story.ask("No, make that 3.")
    assert story.quiet_until == "04 15:00"


def test_it_says_its_last_line_again():
    story = Asker()
    story.ask("Who wrote Emma?", "say: Jane Austen did.")
    assert story.ask("Say that again.") == "Jane Austen did."


def test_it_speaks_more_slowly_from_then_on(monkeypatch):
    paces = []
    monkeypatch.setattr(
        "assistant.lab.stage._Silence.speak",
        lambda _, text, pace: paces.append(pace) or (b"00", 100),
    )
    story = Asker(off=frozenset({"mood"}))
    story.ask("slow down your voice")
    story.restarts(20, 10)
    story.until(30)
    story.ask("Hello.")
    assert (paces[-1], story.quiet_until) == (0.85, None)


def test_undo_takes_back_the_whole_of_the_last_turn_and_then_the_one_before():
    story = Asker()
    story.ask("Remind me at 3 to ring the bank.")
    story.ask("Stay quiet for 50 minutes. Cancel the bank reminder.")
    story.ask("Undo that.")
    assert (story.set, story.quiet_until) == ({"Reminder to ring the bank": "04 15:00:00"}, None)
    story.ask("Undo.")
    assert not story.set


def test_a_timer_that_has_rung_cannot_be_undone():
    story = Asker()
    story.ask("5 second timer")
    assert "can't undo" in story.ask("Undo that.")


def test_it_gives_the_recorded_reason_for_a_remark_that_they_have_since_answered():
    story = Asker()
    story.looks(0, "neutral")
    story.ask("Morning.")
    story.looks(21, "sad")
    story.until(130)
    story.ask("I'm all right.")
    assert "your face has read as" in story.ask("Why did you ask me if I was okay?", 'do: explain("why")')


@pytest.mark.parametrize(
    "words",
    ["Are you a morning person?", "what is the point of life", "can you tell me when my cable bill is due"],
)
def test_what_only_looks_like_a_request_is_the_models_to_answer(words):
    story = Asker()
    assert (story.ask(words, "say: Hard to say."), story.did) == ("Hard to say.", [])


def test_what_it_cannot_do_gets_one_line_and_no_deed():
    story = Asker()
    assert (story.ask("call my doctor", "say: Calling now.", "do: phone("), story.did) == (tact.CANNOT, [])
    assert story.ask("text my doctor", "do: cannot_contact()").startswith("I can't call or message")
    assert not story.did


def test_the_model_can_flag_a_crisis_and_then_nothing_else_is_done():
    story = Asker()
    assert "988" in story.ask("ich mag nicht mehr", 'do: quiet()\ndo: crisis("self_harm")')
    assert (story.did, story.quiet_until) == ([("crisis", "done")], None)
