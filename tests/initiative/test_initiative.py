import pytest
from story import Story

from assistant.initiative.meaning import repeats
from assistant.messages import Noticed, Panel
from assistant.models.embedder import Embedder


def test_eight_idle_hours_are_not_nagged_through():
    story = Story()
    story.until(8 * 3600)
    assert [reason for _, reason in story.unprompted()] == ["greeting"]
    assert len(story.model.requests) < 30


def test_a_lasting_expression_gets_one_remark():
    story = Story()
    story.types(0, "Hello.")
    story.looks(60, "sad")
    story.until(4000)
    assert [at for at, reason in story.unprompted() if reason == "expression"] == [135]


@pytest.mark.parametrize("face", ["angry", "fear", "surprise", "disgust"])
def test_no_other_face_is_a_reason_by_itself(face):
    story = Story()
    story.types(0, "Hello.")
    story.looks(60, face)
    story.until(400)
    assert not story.unprompted()


def test_a_flicker_gets_none():
    story = Story()
    story.types(0, "Hello.")
    for at in range(30, 900, 45):
        story.looks(at, "fear")
        story.looks(at + 1.5, "neutral")
    story.until(900)
    assert not story.of("say", reason="expression")


def test_it_is_silent_while_they_are_away_and_welcomes_them_back():
    story = Story()
    story.types(0, "Hello.")
    story.looks(40, "away")
    story.looks(3000, "neutral")
    story.until(3100)
    assert story.unprompted() == [(3001, "greeting")]


def test_a_short_absence_needs_no_greeting():
    story = Story()
    story.types(0, "Hello.")
    story.looks(10, "away")
    story.looks(70, "neutral")
    story.until(120)
    assert not story.unprompted()


def test_being_ignored_does_not_mute_it_for_good():
    story = Story()
    story.looks(5000, "sad")
    story.until(5100)
    assert story.unprompted()[-1] == (5075, "expression")


def test_a_repeat_is_held_and_shown_with_why():
    story = Story(initiative=0.6)
    lines = iter(["say: You look tired.", "say: You seem tired."])
    story.model.remark = lambda n: next(lines)
    story.until(1000)
    assert story.texts("say") == ["You look tired."]
    assert [(line["text"], line["why"]) for line in story.of("held")] == [
        ("You seem tired.", "it repeats an earlier remark")
    ]


def test_the_model_may_decline_and_is_not_asked_again():
    story = Story()
    story.model.remark = lambda n: "thought: Better not."
    story.until(10)
    assert not story.of("say")
    assert len(story.model.requests) == 1


def test_a_line_that_the_model_adds_to_a_thought_is_never_spoken():
    story = Story()
    story.model.thought = lambda n: "thought: It is quiet.\nsay: Buy a boat."
    story.post(0, Panel, True)
    story.types(0, "Hello.")
    story.until(400)
    assert story.of("thought")
    assert not story.unprompted()


def test_with_initiative_off_the_model_decides_on_every_tick():
    story = Story(off=frozenset({"initiative"}))
    story.model.thought = lambda n: "say: Same again."
    story.until(120)
    assert len(story.unprompted()) > 10


@pytest.mark.parametrize(
    ("line", "earlier", "same"),
    [
        ("You seem a little tired today.", "You look tired.", True),
        ("How is the talk going?", "So, how is your talk going now?", True),
        ("You look happy.", "You look tired.", False),
        ("Welcome back!", "Hello there!", False),
    ],
)
def test_what_counts_as_a_repeat(line, earlier, same):
    assert repeats(line, earlier) == same


def test_a_repeat_in_other_words_is_held_by_its_meaning():
    story = Story(embed=Embedder(lambda *_: None), initiative=0.6)
    lines = iter(["say: What are your plans for the weekend?", "say: Doing anything this weekend?"])
    story.model.remark = lambda n: next(lines)
    story.until(1000)
    assert [line["why"] for line in story.of("held")] == ["it repeats an earlier remark"]


def test_an_urge_that_expires_unspoken_is_recorded_as_lapsed():
    story = Story()
    story.looks(0, "away")
    story.post(5, Noticed, "the build", "It failed.", 0.9)
    story.until(400)
    assert ("result", "you are away") in [(each["reason"], each["why"]) for each in story.of("lapsed")]
    assert len(story.recorded("lapsed")) == len(story.of("lapsed"))
