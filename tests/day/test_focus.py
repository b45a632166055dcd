"""Focus sessions. The stories begin at 9:00."""

from datetime import UTC, datetime

import pytest
from asker import Asker

from assistant.messages import Steer
from assistant.requests import stints

START = "doing the churn report for 12 minutes poke me every 4 or so"


@pytest.fixture
def asker(embed):
    asker = Asker(embed=embed)
    asker.model.tasks[START] = "- the churn report"
    assert asker.ask(START) == (
        "Okay, a focus session on the churn report until 9:12 am. I'll check in every 4 minutes."
    )
    return asker


def unprompted(story):
    return " ".join(each["text"] for each in story.of("say") if each["reason"] != "reply")


@pytest.mark.parametrize(
    ("said", "until", "every"),
    [
        ("doing the report for 40 minutes, poke me every 15", "09:40", 900),
        ("marking till eleven check on me halfway", "11:00", 3600),
        ("an hour on my taxes nudge me every ten no every twenty minutes", "10:00", 1200),
        ("one pomodoro on the essay", "09:25", 0),
    ],
)
def test_its_length_and_its_check_ins_are_read(said, until, every):
    end, gap = stints.read(said, datetime(2027, 1, 4, 9, tzinfo=UTC))
    assert (f"{end:%H:%M}", gap) == (until, every)


def test_check_ins_name_the_task_take_up_the_answer_and_end_with_the_session(asker):
    assert asker.of("agenda")[-1]["focus"]["text"] == "the churn report"
    asker.model.remark = lambda _: "say: 4 minutes left on the churn report. Is the chart behaving now?"
    asker.types(260, "stuck on one chart")
    asker.until(1100)
    assert unprompted(asker) == (
        "8 minutes left on the churn report. How is it going? "
        "4 minutes left on the churn report. Is the chart behaving now? "
        "That's 12 minutes on the churn report. Earlier you said, “stuck on one chart”. "
        "What did you get done?"
    )
    assert any(
        'They last said: "stuck on one' in each.messages[-1]["content"] for each in asker.model.requests
    )
    assert asker.of("agenda")[-1]["focus"] is None


def test_other_remarks_are_held_back_but_a_long_frown_is_asked_about_once(asker):
    asker.looks(25, "sad")
    asker.until(700)
    assert [why for _, why in asker.unprompted()].count("expression") == 1
    assert "Are you stuck on the churn report?" in unprompted(asker)
    assert asker.of("held", why="you are in a focus session")


def test_it_outlasts_a_restart_and_can_be_ended_early(asker):
    asker.restarts(30, 30)
    asker.until(300)
    assert "8 minutes left on the churn report." in unprompted(asker)
    assert asker.ask("end the focus session").endswith("That's 5 minutes on the churn report.")
    asker.until(800)
    assert unprompted(asker).count("churn") == 1


def test_cancelling_something_else_leaves_it_running_and_stop_focusing_ends_it(asker):
    assert "session" not in asker.ask("Cancel the reminder about the dentist.")
    assert "I've ended the session" in asker.ask("Stop focusing.")


def test_a_task_that_was_only_removed_is_not_called_ticked_off(asker):
    asker.ask("Add call the vet to my to-do list.")
    asker.post(asker.stage.now, Steer, "remove", asker.of("agenda")[-1]["lists"][0]["items"][0]["id"])
    assert "ticked" not in asker.ask("Stop focusing.")


@pytest.mark.parametrize("hush", ["Leave me alone.", "Not now."])
def test_a_later_request_for_quiet_holds_back_check_ins(asker, hush):
    asker.ask(hush)
    assert asker.quiet_until
    asker.until(700)
    assert "left on the churn report" not in unprompted(asker)
