"""Monthly and yearly reminders. Every story begins at 9:00 on Monday 4 January 2027."""

from datetime import datetime

import pytest
from asker import Asker
from pydantic import TypeAdapter

from assistant.day.reminders import schedule_of
from assistant.initiative.commitments import Alarm
from assistant.times.phrases import repeats

CHEW = "remind me on the first of every month at nine to give the dog his chew"
GRAN = "remind me every year on june third at ten to ring Gran"
FIRST, JUNE = "every month on the 1st", "every year on 3 June"


def having(*turns):
    story = Asker(initiative=0)
    for turn in turns:
        story.ask(turn)
    return story


def shown(story):
    rows = story.of("agenda")[-1]["reminders"]
    return [(f"{datetime.fromisoformat(each['due']):%y-%m-%d %H:%M}", each["repeats"]) for each in rows]


def rings(story):
    """Closes the app until just before the next is due."""
    due = datetime.fromisoformat(story.of("agenda")[-1]["reminders"][0]["due"])
    now, rung = story.stage.now, len(story.texts("say", reason="reminder"))
    wait = (due - story.stage.life.wall()).total_seconds()
    story.restarts(now + 1, wait - 10)
    story.until(now + wait + 20)
    (line,) = story.texts("say", reason="reminder")[rung:]
    assert "late" not in line


def test_it_is_read_back_shown_and_rings_each_month_across_restarts():
    story = having()
    assert story.ask(CHEW).endswith(f"chew {FIRST}, next at 9:00 am on Monday 1 February.")
    for month in (2, 3):
        assert shown(story) == [(f"27-0{month}-01 09:00", FIRST)]
        rings(story)


def test_what_is_missing_is_asked_for_in_turn():
    story = having()
    assert story.ask("remind me every year to ring Gran") == "On which date?"
    assert story.ask("june third", 'do: remind("june third")') == "At what time?"
    story.ask("at ten", 'do: remind("at ten")')
    assert shown(story) == [("27-06-03 10:00", JUNE)]


@pytest.mark.parametrize(
    ("first", "to", "moved", "then"),
    [
        (CHEW, "ten", ("27-02-01 10:00", FIRST), "27-03-01 10:00"),
        (CHEW, "the 31st", ("27-01-31 09:00", "every month on the last day"), "27-02-28 09:00"),
        (CHEW, "January 30th at 5 pm", ("27-01-30 17:00", FIRST), "27-03-01 09:00"),
        (CHEW, "February 20th", ("27-02-20 09:00", FIRST), "27-03-01 09:00"),
        (CHEW, "tomorrow", ("27-01-05 09:00", FIRST), "27-02-01 09:00"),
        (CHEW, "every Friday", ("27-01-08 09:00", "every Friday"), "27-01-15 09:00"),
        (GRAN, "the 5th", ("27-06-05 10:00", "every year on 5 June"), "28-06-05 10:00"),
        (GRAN, "July 5th", ("27-07-05 10:00", "every year on 5 July"), "28-07-05 10:00"),
        ("remind me Fridays at 9", "monthly", ("27-01-08 09:00", "every month on the 8th"), "27-02-08 09:00"),
    ],
)
def test_it_can_be_moved(first, to, moved, then):
    story = having(first, f"move it to {to}")
    assert shown(story) == [moved]
    rings(story)
    assert shown(story) == [(then, moved[1])]


@pytest.mark.parametrize(
    ("first", "words", "left"),
    [
        (CHEW, "skip it", [("27-03-01 09:00", FIRST)]),
        (CHEW, "cancel it just this once", [("27-03-01 09:00", FIRST)]),
        (CHEW, "cancel it just for next month", [("27-03-01 09:00", FIRST)]),
        (CHEW, "cancel it just for february", [("27-03-01 09:00", FIRST)]),
        (CHEW, "cancel it just for march", [("27-02-01 09:00", FIRST)]),
        (GRAN, "cancel it just this year", [("28-06-03 10:00", JUNE)]),
        (CHEW, "cancel it for good", []),
    ],
)
def test_it_can_be_skipped_once_or_cancelled(first, words, left):
    story = having(first)
    story.ask(words, 'do: cancel("it")')
    assert shown(story) == left


def test_one_that_is_over_a_year_away_is_read_back_with_its_year():
    assert "3 June 2028" in having(GRAN).ask("skip gran this year", 'do: cancel("gran")')


@pytest.mark.parametrize(("which", "gone"), [("monthly", FIRST), ("yearly", JUNE), ("daily", "every day")])
def test_it_is_found_by_how_it_repeats(which, gone):
    story = having(CHEW, GRAN, "remind me every day at 8 to stretch")
    story.ask(f"cancel the {which} reminder")
    assert {often for _, often in shown(story)} == {FIRST, JUNE, "every day"} - {gone}


def test_a_snooze_does_not_repeat():
    story = having(CHEW)
    rings(story)
    story.ask("snooze")
    assert shown(story) == [("27-02-01 09:05", ""), ("27-03-01 09:00", FIRST)]


def test_what_an_earlier_release_stored_repeats_as_it_did():
    stored = (
        '{"reminder":{"kind":"reminder","subject":"to stretch","at":"2027-01-05T09:00:00Z","every":0.0,'
        '"days":[1],"until":null,"seconds":0.0},"due":"2027-01-05T09:00:00Z","missed":false}'
    )
    assert repeats(schedule_of(TypeAdapter(Alarm).validate_json(stored))) == "every Tuesday"
