import pytest
from story import Story

from assistant.messages import Panel, Problem
from perception.percepts import NoWords, Speaking

DREAMS = {
    "Summary: The": "Summary: The user talked about their sister Mira in Oslo.",
    "Manner: I should": "Manner: I should keep my answers short.\nSummary: The user wants short answers.",
}


def sleepy(text="My sister Mira lives in Oslo.", **options):
    story = Story(**{"idle": 60, "rest": 30} | options)
    story.model.dream = lambda request: DREAMS[request.opening]
    story.types(0, text)
    return story


def states(story):
    return [event["state"] for event in story.of("state")]


def test_it_dreams_then_rests_with_a_heartbeat_and_no_calls():
    story = sleepy()
    story.until(70)
    calls = len(story.model.requests)
    story.until(170)
    assert states(story) == ["dream", "rest"]
    assert story.model.requests[-1].opening == "Summary: The"
    assert len(story.model.requests) == calls
    assert [entry["content"]["next"] for entry in story.recorded("heartbeat")] == [10, 20, 40, 80]
    assert {entry["state"] for entry in story.recorded("heartbeat")} == {"rest"}


@pytest.mark.parametrize(
    "wake", [lambda story: story.types(100, "Hi."), lambda story: story.looks(100, "happy")]
)
def test_a_word_or_a_face_wakes_it_at_once_and_it_says_for_how_long_it_slept(wake):
    story = sleepy(rest=3600)
    wake(story)
    story.until(101)
    dream, _, awake = story.of("state")
    assert awake["at"] == 100
    assert awake["dreamed"] + awake["rested"] == pytest.approx(100 - dream["at"], abs=0.2)


def test_a_noise_does_not_wake_it():
    story = sleepy()
    story.post(100, Speaking)
    story.post(101, NoWords)
    story.until(110)
    assert states(story) == ["dream", "rest"]


def test_a_remark_waits_for_the_rest_and_no_dream_follows_with_nothing_new():
    story = sleepy(rest=800, initiative=0.6)
    story.until(1000)
    assert states(story) == ["dream", "rest", "awake", "rest"]
    assert 860 < story.unprompted()[0][0] < 865


def test_an_open_panel_keeps_it_awake_for_half_an_hour_and_it_always_answers():
    story = sleepy()
    story.post(0, Panel, True)
    story.until(1800)
    assert not states(story)
    story.until(1810)
    assert states(story) == ["dream", "rest"]
    story.types(story.stage.now, "Are you there?")
    story.until(story.stage.now + 1)
    assert len(story.of("say", reason="reply")) == 2


def test_a_failing_model_does_not_keep_it_dreaming():
    story = sleepy()
    story.model.dream = lambda request: Problem("Down.")
    story.until(70)
    assert states(story) == ["dream", "rest"]


@pytest.mark.parametrize(("identified", "revised_by"), [(False, 70), (True, 20)])
def test_its_self_description_changes_in_dreams_or_if_identified_while_awake(identified, revised_by):
    story = sleepy("Please keep your answers short.", identified=identified)
    story.until(20)
    assert bool(story.stage.life.memory.descriptions()) == identified
    story.types(revised_by, "Hello.")
    story.until(revised_by + 1)
    assert "I should keep my answers short." in story.prompt("system")[0]
    assert story.recorded()[-1]["mode"] == ("identified" if identified else "witnessing")


def test_talk_that_scrolls_out_is_summed_up_first():
    story = sleepy(idle=1e6, context=1500)
    for at in range(20, 1200, 12):
        story.types(at, "Mira, my sister in Oslo, has been on my mind.")
    story.until(1200)
    assert "their sister Mira in Oslo" in story.prompt("system")[0]


def test_sleep_can_be_switched_off():
    story = sleepy(off=frozenset({"sleep"}))
    story.until(1000)
    assert not states(story)
