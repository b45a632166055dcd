import pytest
from story import Story

from assistant.initiative import plans, revising
from assistant.life.controls import Controls
from assistant.messages import OffRecord, Problem, Typing

HOUR = 3600


def told(**options):
    story = Story(**options)
    story.types(0, "My interview is at 3.")
    return story


def test_it_asks_afterwards_and_only_once_across_restarts():
    story = told()
    story.restarts(20, 24 * HOUR)
    story.restarts(24 * HOUR + 100, HOUR)
    story.until(25 * HOUR + 200)
    assert [reason for _, reason in story.unprompted()] == ["follow_up", "greeting"]
    assert story.texts("say", reason="follow_up") == ["Welcome back.", "How did your interview go?"]


def test_it_does_not_ask_beforehand_or_a_week_later():
    story = told()
    story.restarts(20, 5 * HOUR)
    story.restarts(5 * HOUR + 100, 7 * 24 * HOUR)
    story.until(173 * HOUR + 200)
    assert {reason for _, reason in story.unprompted()} == {"greeting"}


def test_someone_who_was_away_for_it_is_asked_on_their_return():
    story = Story()
    story.types(0, "My interview is at 9:15.")
    story.looks(600, "away")
    story.looks(2700, "neutral")
    story.until(2800)
    assert story.unprompted()[-1] == (2701, "follow_up")


def test_it_can_be_switched_off():
    story = told(off=frozenset({"follow-ups"}))
    story.restarts(20, 24 * HOUR)
    story.until(24 * HOUR + 100)
    assert [reason for _, reason in story.unprompted()] == ["greeting"]


def test_forgetting_the_words_forgets_the_follow_up():
    story = told()
    story.until(10)
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).forget("interview")
    story.restarts(20, 24 * HOUR)
    story.until(24 * HOUR + 100)
    assert not story.of("say", reason="follow_up")
    assert not any(b"interview" in file.read_bytes() for file in story.home.iterdir())


def looks(story):
    return [
        each for each in story.model.requests if each.messages[0]["content"] in (plans.TASK, revising.TASK)
    ]


def kept(story):
    return [each["text"] for each in story.stage.loop.view()["standing"]]


def test_a_turn_is_read_once_after_its_answer_and_only_if_it_holds_a_time():
    story = told()
    story.types(300, "I like tea.")
    story.until(HOUR)
    assert story.model.requests.index(*looks(story)) > [
        each.background for each in story.model.requests
    ].index(False)
    assert kept(story) == ["I'll ask how your interview went, after 4:00 pm on Monday."]


def test_a_plan_goes_with_the_turn_that_told_it_though_they_talked_on_and_moved_it():
    story = told()
    story.model.revisions = {"I meant": "moved: 5"}
    story.post(0.1, Typing)
    story.types(0.2, "Sorry, I meant 5.")
    story.types(0.22, "I like tea.")
    story.until(60)
    assert kept(story) == ["I'll ask how your interview went, after 6:00 pm on Monday."]
    [row] = story.stage.life.memory.commitments.all()
    assert row.moment == story.recorded("heard")[1]["momentId"]


def test_a_turn_that_was_not_yet_read_is_read_after_a_restart():
    story = told()
    story.restarts(0.1, 24 * HOUR)
    story.until(HOUR)
    assert not looks(story)
    story.until(24 * HOUR + 100)
    assert story.texts("say", reason="follow_up")[-1] == "How did your interview go?"


def test_a_turn_that_is_forgotten_before_it_is_read_is_never_read():
    story = told()
    story.restarts(0.1, 10)
    story.until(0.05)
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).forget("interview")
    story.until(60)
    assert not looks(story)
    assert not any(b"interview" in file.read_bytes() for file in story.home.iterdir())


@pytest.mark.parametrize(("off_at", "plans_left"), [(0.5, 0), (1.1, 1)])
def test_only_what_was_said_on_the_record_becomes_a_plan(off_at, plans_left):
    story = Story()
    story.types(1, "My interview is at 3.")
    story.post(off_at, OffRecord, True)
    story.post(30, OffRecord, False)
    story.until(60)
    assert len(kept(story)) == plans_left


def test_it_does_not_ask_while_a_turn_that_may_answer_is_unread():
    story = told()
    story.model.revisions = {"went well": lambda _: "outcome" if len(looks(story)) > 3 else Problem("Down.")}
    story.restarts(20, 24 * HOUR)
    story.types(24 * HOUR + 20.1, "It went well.")
    story.until(25 * HOUR)
    assert not story.of("say", reason="follow_up")
    assert kept(story) == []


def test_a_turn_that_the_model_keeps_failing_on_is_given_up():
    story = told()
    story.model.plans = {"interview": Problem("Refused.")}
    story.until(HOUR)
    assert len(looks(story)) == 3
    assert not story.stage.loop.view()["reading"]


def test_a_second_plan_does_not_replace_the_first():
    story = told()
    story.model.plans["exam"] = "on Friday | an appointment: how your exam went | on Friday"
    story.model.revisions["exam"] = "cancelled"
    story.types(20, "My exam is on Friday.")
    story.until(60)
    assert len(kept(story)) == 2


def test_bringing_it_up_first_closes_it_whatever_the_model_makes_of_that():
    story = Story()
    story.model.revisions["talked"] = "unchanged"
    story.types(0, "My interview is at 9:05.")
    story.restarts(20, 1500)
    story.types(1530, "so i talked to them at the interview")
    story.restarts(1560, HOUR)
    story.until(HOUR + 1600)
    assert not story.of("say", reason="follow_up")


def test_the_reason_for_a_line_is_kept_across_a_restart():
    story = told()
    story.restarts(20, 24 * HOUR)
    story.restarts(24 * HOUR + 100, 5)
    story.until(24 * HOUR + 106)
    restored = [each for each in story.stage.life.recent_talk() if each.get("reason") == "follow_up"]
    assert restored[-1]["why"] == story.of("say", reason="follow_up")[-1]["why"]
