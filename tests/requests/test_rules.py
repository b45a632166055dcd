"""Each kind of rule that the model can read is stored as it was meant, and one that it made up is not."""

import pytest
from asker import Asker


@pytest.mark.parametrize(
    ("words", "written", "kept"),
    [
        ("buzz me if you hear kind of", 'interrupt_on_word("kind of")', "cut in when you say “kind of”"),
        ("i get a minute tops so stop me", 'interrupt_after("a minute")', "cut in when you talk for over"),
        ("break in if i mumble", 'interrupt_if("mumble")', "cut in when I think you mumble"),
        (
            "when i look mad tell me to drop my shoulders",
            'whenever("looks", "mad", "drop my shoulders")',
            "say “Drop your shoulders.” when you look",
        ),
        (
            "if i say fine and look sad say talk to me",
            'whenever("says", "fine", "talk", "looks", "sad")',
            "when you say “fine” and you look",
        ),
        ("meh means im bored", 'means("says", "meh", "bored")', "take it that you're bored"),
        ("be calm when im cross", 'change_mood("calm", "is", "cross")', "turn calm when you're cross"),
    ],
)
def test_a_rule_is_kept_and_read_back(words, written, kept):
    story = Asker()
    assert kept in story.ask(words, f"do: {written}")
    assert story.did == [("rule", "done")]


@pytest.mark.parametrize(
    "written",
    [
        'interrupt_on_word("basically")',
        'interrupt_after("30 seconds")',
        'whenever("looks", "hungry", "stop")',
        'means("says", "stop", "tired")',
        'change_mood("stop", "says", "sometimes")',
    ],
)
def test_a_rule_that_they_did_not_give_is_not_kept(written):
    story = Asker()
    story.ask("you could stop me sometimes", f"do: {written}")
    assert story.did == [("rule", "failed")]
    assert story.stage.loop.view()["standing"] == []


def test_a_new_limit_on_how_long_they_talk_replaces_the_old_one():
    asker = Asker()
    assert "30 seconds" in asker.ask("Stop me if I talk for over 30 seconds.")
    assert "2 minutes" in asker.ask("Stop me if I talk for over two minutes.")
    assert "30 seconds" not in asker.ask("List my rules.")
