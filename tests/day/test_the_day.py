"""The stories begin at 9:00 on Monday 4 January 2027."""

import pytest
from ics import calendar, event
from story import Story, planned

from assistant.messages import Audience, OffRecord

HOUR, DAY = 3600, 86_400
STANDUP = event("Standup", ":20270104T093000Z", ":20270104T094500Z", "RRULE:FREQ=DAILY")
REVIEW = event("Design review", ":20270104T140000Z", ":20270104T150000Z")


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "work.ics").write_text(calendar(STANDUP, REVIEW), newline="")
    return file


@pytest.fixture
def story(file):
    return Story(calendars=(str(file),))


def said(story, reason):
    return " ".join(story.texts("say", reason=reason))


def asks(story, turn):
    before = len(story.texts("say", reason="reply"))
    story.types(story.stage.now, turn)
    story.until(story.stage.now + 20)
    return " ".join(story.texts("say", reason="reply")[before:])


def test_the_first_greeting_tells_the_day_and_a_restart_does_not_repeat_it(story):
    story.restarts(60, 60)
    story.until(200)
    told = "Good morning. Today you have “Standup” at 9:30 am and “Design review” at 2:00 pm."
    assert said(story, "greeting").startswith(told)
    assert said(story, "greeting").count("Today") == 1
    assert story.of("say", reason="greeting")[0]["outside"]


def test_a_meeting_gets_one_warning_even_across_a_restart(story):
    story.restarts(26 * 60, 30)
    story.until(29 * 60)
    assert said(story, "event") == "Coming up at 9:30 am: “Standup”."
    assert 20 * 60 <= story.of("say", reason="event")[0]["at"] < 21 * 60


def test_it_keeps_quiet_during_a_meeting_but_for_a_timer(story):
    story.types(28 * 60, "set a timer for ten minutes")
    story.looks(31 * 60, "sad")
    story.until(47 * 60)
    assert [why for at, why in story.unprompted() if 30 * 60 <= at < 45 * 60] == ["reminder"]
    assert story.of("held", why="your calendar has you in a meeting")


def test_a_changed_file_is_read_again_and_a_broken_one_is_told_of_once(story, file):
    story.until(30)
    file.write_text(calendar(REVIEW), newline="")
    story.until(100)
    assert asks(story, "what's next") == "You have “Design review” at 2:00 pm."
    file.write_text("BEGIN:VCAL")
    story.until(400)
    [error] = filter(None, story.texts("error"))
    assert "work.ics" in error and "last good copy" in error
    assert "Design review" in asks(story, "what's next")


def test_it_does_not_call_a_day_free_when_it_could_not_read_the_calendar(tmp_path):
    story = Story(calendars=(str(tmp_path / "missing.ics"),))
    story.until(30)
    assert "couldn't read your calendar" in asks(story, "anything this afternoon")


def test_a_part_of_the_day_is_answered_from_the_calendar_plans_and_reminders(story):
    story.until(30)
    asks(story, "My interview is at 4 pm.")
    asks(story, "remind me at 3 pm to stretch")
    events = "You have “Design review” at 2:00 pm and your interview at 4:00 pm."
    assert asks(story, "anything this afternoon") == f"{events} Your reminder to stretch is due at 3:00 pm."
    assert asks(story, "anything tomorrow") == "Tomorrow you have “Standup” at 9:30 am."
    assert "Standup" not in asks(story, "what reminders do I have")
    shown = [(each["text"], each["source"]) for each in story.of("agenda")[-1]["today"]]
    assert shown == [("Standup", "calendar"), ("Design review", "calendar"), ("interview", "talk")]


@pytest.mark.parametrize("about", ["", "give me a shout"])
@pytest.mark.parametrize("when", ["five minutes before stand up", "five minutes", ""])
def test_a_reminder_can_be_set_by_a_meeting_whatever_the_model_copies(story, when, about):
    story.until(30)
    story.model.reads = {"shout": f'do: remind("{when}", "{about}")'}
    assert "about stand up" in asks(story, "give me a shout five minutes before stand up")
    assert story.of("agenda")[-1]["reminders"][0]["due"].startswith("2027-01-04T09:25")


def test_or_by_a_time_that_was_just_given_and_otherwise_it_asks():
    story = Story()
    story.model.reads = {"shout": 'do: remind("ten minutes before standup", "")'}
    assert "can't tell when" in asks(story, "give me a shout ten minutes before standup")
    asks(story, "standup is at half past eleven")
    assert "11:20 am" in asks(story, "give me a shout ten minutes before standup")


@pytest.mark.parametrize(("words", "spoken"), [(" Good luck!", " Good luck!"), (" Say hello to Priya!", "")])
def test_a_plan_is_mentioned_beforehand_with_nothing_invented(words, spoken):
    story, line = Story(), "Coming up at 11:00 am: your interview."
    story.types(10, "My interview is at 11 am.")
    story.until(HOUR)
    story.model.remark = lambda _: f"say: {line}{words}"
    story.until(2 * HOUR)
    assert said(story, "event") == line + spoken


def test_a_plan_that_they_have_just_spoken_of_needs_no_warning():
    story = Story()
    story.types(10, "My interview is at 9:25 am.")
    story.until(26 * 60)
    assert said(story, "event") == ""


def test_what_was_mentioned_and_left_undone_yesterday_opens_the_next_day():
    story = Story()
    story.types(10, "My interview is at 2 pm tomorrow.")
    story.types(30, "add email Priya to my to-do list")
    story.restarts(60, DAY)
    story.until(DAY + 100)
    left = "Left on your to-do list from yesterday: email Priya."
    assert said(story, "greeting").endswith(f"Today you have your interview at 2:00 pm. {left}")


def test_many_returns_get_two_words_once_and_a_smile_gets_none():
    story = Story()
    for number in range(6):
        story.looks(60 + 900 * number, "away")
        story.looks(660 + 900 * number, "happy")
    story.until(6 * 900)
    assert story.texts("say", reason="greeting")[1:] == ["Welcome back."]
    assert said(story, "expression") == ""


def test_with_no_page_a_warning_and_a_reminder_go_to_the_desktop_once(story):
    story.types(20, "remind me in 5 minutes to stretch")
    story.post(40, Audience, False)
    story.until(HOUR)
    assert story.texts("notify") == ["Here's your reminder to stretch.", "Coming up at 9:30 am: “Standup”."]


def test_off_the_record_the_desktop_gets_none_of_their_words():
    story = Story()
    story.post(1, OffRecord, True)
    story.types(20, "remind me in 5 minutes to stretch")
    story.post(40, Audience, False)
    story.until(400)
    assert story.texts("notify") == ["Open the page to see what is due."]


def test_yesterdays_missed_dose_does_not_ring_two_minutes_before_todays():
    story = Story()
    story.types(10, "remind me every day at 12:30 pm to take my tablets")
    story.restarts(60, DAY + 3.5 * HOUR - 180)
    story.until(DAY + 4 * HOUR)
    assert [round(at) for at, why in story.unprompted() if why == "reminder"] == [DAY + 3.5 * HOUR]


def test_a_timer_rings_on_time_though_the_clock_is_put_back():
    story = Story()
    story.types(10, "set a timer for two minutes")
    story.until(60)
    story.skew = -DAY
    story.until(200)
    assert [round(at) for at, why in story.unprompted() if why == "reminder"] == [130]


def test_a_reminder_by_a_meeting_on_another_day_and_one_with_only_a_reason(story):
    story.until(30)
    story.model.reads = {
        "shout": 'do: remind("five minutes", "")',
        "burns": 'do: remind("in 20 minutes", "pie")',
    }
    assert "9:25 am tomorrow" in asks(story, "give me a shout five minutes before standup tomorrow")
    assert "can't tell" in asks(story, "give me a shout five minutes before standup every day")
    assert "in 20 minutes" in asks(story, "nudge me about the pie in 20 minutes before the top burns")


def test_the_warning_for_a_meeting_that_follows_another_is_silent_and_not_recorded(story, file):
    file.write_text(calendar(STANDUP, event("Budget", ":20270104T094500Z", ":20270104T100000Z")), newline="")
    story.until(HOUR)
    assert "Budget" not in said(story, "event") + " ".join(story.texts("held"))
    assert story.texts("notify") == ["Coming up at 9:45 am: “Budget”."]


def test_the_day_is_not_told_again_to_someone_who_has_just_asked(story):
    story.types(0.6, "what's on my calendar today")
    story.until(300)
    assert "Standup" in said(story, "reply")
    assert said(story, "greeting") == ""


def test_speaking_of_a_meeting_does_not_cost_its_warning(story, file):
    file.write_text(calendar(event("Interview", ":20270104T094000Z", ":20270104T100000Z")), newline="")
    story.types(20, "My interview is at 9:40 am.")
    story.until(HOUR)
    assert said(story, "event") == "Coming up at 9:40 am: “Interview”."


def test_a_day_itself_is_no_plan():
    story = Story()
    story.model.plans = {"looking": "tomorrow | an appointment: how your day went | tomorrow"}
    asks(story, "hows my day looking tomorrow")
    story.restarts(60, DAY)
    story.until(DAY + 100)
    assert "your day" not in said(story, "greeting")


def test_titles_that_it_reads_out_when_asked_are_outside_content(story):
    story.until(10)
    asks(story, "What's next?")
    assert all(each.get("outside") for each in story.of("say", reason="reply"))
    assert "Standup" in said(story, "reply")


@pytest.mark.parametrize(
    ("words", "kept"), [("bring the portfolio", True), ("wear a smart navy suit", False)]
)
def test_a_warning_tells_them_only_what_they_really_said(words, kept):
    story = Story()
    story.model.plans = {"portfolio": planned("your interview", "at ten")}
    story.model.remark = lambda _: f"say: Coming up at 10:00 am: your interview. You said you must {words}."
    story.types(0, "interview at ten and i must bring the portfolio, the trains are hopeless lately")
    story.restarts(20, 1800)
    story.until(1860)
    assert (
        said(story, "event")
        == "Coming up at 10:00 am: your interview." + f" You said you must {words}." * kept
    )
