"""Questions about when one thing is."""

import pytest
from asker import Asker
from ics import calendar, event


@pytest.fixture
def story(tmp_path):
    events = (
        event("Standup", ":20270104T100000Z", ":20270104T101500Z"),
        event("Vet with Rex", ":20270104T150000Z", ":20270104T153000Z"),
        event("Book club", ":20270105T190000Z", ":20270105T200000Z"),
    )
    return with_calendar(tmp_path, *events)


@pytest.mark.parametrize(
    ("words", "written", "said"),
    [
        ("what time is the vet thing", "agenda()", "You have “Vet with Rex” at 3:00 pm."),
        ("morning when is book club again", 'agenda("morning")', "You have “Book club” at 7:00 pm tomorrow."),
        ("when is the vet", "recall()", "You have “Vet with Rex” at 3:00 pm."),
        (
            "is it today i have book club",
            "recall()",
            "The closest I have is “Book club” at 7:00 pm tomorrow.",
        ),
        ("when is rex's birthday", "recall()", "The closest I have is “Vet with Rex” at 3:00 pm."),
        ("how long till standup", "agenda()", "You have “Standup” at 10:00 am. That's in 59 minutes."),
        ("so am i busy tomorrow or not", "agenda()", "Tomorrow you have “Book club” at 7:00 pm."),
        (
            "is the vet today or did i dream that",
            'agenda("today", "vet")',
            "You have “Vet with Rex” at 3:00 pm.",
        ),
        ("is book club today", 'agenda("today", "book club")', "You have “Book club” at 7:00 pm tomorrow."),
        ("have i got anything at three", 'agenda("at three")', "You have “Vet with Rex” at 3:00 pm."),
        ("which reminders are there today", 'agenda("today", "reminders")', "You have no reminders."),
        (
            "first morning back so whats on",
            "agenda()",
            "You have “Standup” at 10:00 am and “Vet with Rex” at 3:00 pm.",
        ),
        (
            "when is the vet and where is it they moved",
            'agenda("", "vet")\ndo: answer("where is it they moved")',
            "You have “Vet with Rex” at 3:00 pm.",
        ),
        (
            "so am i busy on friday",
            'agenda("friday")',
            "There is nothing on your calendar then, and no reminders.",
        ),
        (
            "what have i got today and tomorrow",
            'agenda("today", "tomorrow")',
            "You have “Standup” at 10:00 am, “Vet with Rex” at 3:00 pm and “Book club” at 7:00 pm tomorrow.",
        ),
        (
            "what time is judo",
            'agenda("", "judo")',
            "I can't find “judo” on your agenda. "
            "You have “Standup” at 10:00 am and “Vet with Rex” at 3:00 pm.",
        ),
        (
            "when is rex's grooming",
            'agenda("", "rex\'s grooming")',
            "I'm not sure that this is what you mean. You have “Vet with Rex” at 3:00 pm.",
        ),
        ("is the vet still on", 'agenda("the vet")', "You have “Vet with Rex” at 3:00 pm."),
        ("who is my vet", "recall()", "I don't know. I don't remember you telling me that."),
    ],
)
def test_it_tells_only_what_was_asked(story, words, written, said):
    assert story.ask(words, *[f"do: {written}"] * 2) == said


def test_a_list_that_the_model_took_for_an_event_is_read_out(story):
    story.ask("Add ink to my office list.")
    assert story.ask("anything on the office list", 'do: agenda("", "office")') == "On your office list: ink."
    assert "Book club" in story.ask("list my office meetings tomorrow", 'do: agenda("tomorrow", "office")')


def test_a_timer_with_no_name_may_be_the_one_that_they_mean(embed):
    story = Asker(embed=embed)
    story.ask("there is pasta left in the fridge", "say: Good.")
    story.ask("Set a 10 minute timer.")
    assert story.ask("how long is left on the pasta", 'do: agenda("", "pasta")').startswith("Your 10 minute")


def test_an_answer_says_which_events_overlap(tmp_path):
    events = (
        event("Standup", ":20270104T100000Z", ":20270104T103000Z"),
        event("Boiler", ":20270104T101500Z", ":20270104T110000Z"),
        event("Gym", ":20270104T110000Z", ":20270104T120000Z"),
    )
    story = with_calendar(tmp_path, *events)
    overlap = "“Standup” overlaps “Boiler”."
    assert story.ask("does anything clash today", 'do: agenda("today")').endswith(overlap)
    assert (
        story.ask("when is the boiler", *["do: agenda()"] * 2) == f"You have “Boiler” at 10:15 am. {overlap}"
    )
    assert story.ask("when is the gym", *["do: agenda()"] * 2) == "You have “Gym” at 11:00 am."


def test_what_was_only_mentioned_is_recalled_when_they_ask_how_long_it_is_away(embed):
    story = Asker(embed=embed)
    story.ask("our anniversary is on october ninth", "say: Lovely.")
    asked = "how long have i got till our anniversary when did i say it was"
    assert "october ninth" in story.ask(asked, 'do: agenda("", "anniversary")').lower()


def test_a_timer_is_found_among_the_reminders(story):
    story.ask("Remind me at 5 pm to call Jo.")
    story.ask("Set a 10 minute timer for the rice.")
    assert (
        story.ask("how longs the rice got", "do: agenda()")
        == "Your rice timer is due in 9 minutes 40 seconds."
    )


def test_a_reminder_can_be_set_before_the_event_that_was_just_read_out(story):
    story.ask("what time is the vet thing", "do: agenda()")
    assert story.ask("remind me an hour before to find the lead") == (
        "Okay, I'll remind you to find the lead at 2:00 pm."
    )


def test_it_tells_where_an_event_is(tmp_path):
    vet = event("Vet with Rex", ":20270104T150000Z", ":20270104T153000Z")
    (tmp_path / "a.ics").write_text(
        calendar(vet).replace("SUMMARY", "LOCATION:Mill Lane\r\nSUMMARY"), newline=""
    )
    story = Asker(calendars=(str(tmp_path / "a.ics"),), initiative=0)
    story.until(60)
    assert story.ask("where is the vet again", "do: agenda()").endswith("It's at “Mill Lane”.")


def test_an_event_may_be_named_for_a_time_of_day(tmp_path):
    dinner = event("Dinner with Sam", ":20270104T190000Z", ":20270104T210000Z")
    (tmp_path / "a.ics").write_text(calendar(dinner))
    story = Asker(calendars=(str(tmp_path / "a.ics"),), initiative=0)
    story.until(60)
    said = story.ask(
        "poke me half an hour before that dinner", 'do: remind("half an hour before dinner", "")'
    )
    assert said.endswith("at 6:30 pm.")


def test_a_reminder_that_was_just_asked_about_is_what_it_means(story):
    story.ask("Remind me at 2 pm to fetch the cake.")
    story.ask("Remind me at 5 pm to call Jo.")
    assert story.ask("have you still got my cake one", 'do: agenda("", "cake")').endswith("due at 2:00 pm.")
    said = story.ask("the bakery rang so change it to one", 'do: move("bakery", "one")')
    assert said == "Do you mean your reminder to fetch the cake at 2:00 pm?"


def test_days_are_counted_on_from_a_date_in_code(story):
    said = story.ask("it sails on the eighteenth of may and takes nineteen days what date", "do: calculate()")
    assert said == "19 days after Tuesday 18 May is Sunday 6 June."


@pytest.mark.parametrize(
    ("hours", "said"),
    [
        ("between noon and four", "You have “Vet with Rex” at 3:00 pm."),
        ("before noon today", "You have “Standup” at 10:00 am."),
        ("after eleven", "You have “Vet with Rex” at 3:00 pm."),
        ("from eleven to one", "Nothing is on until “Vet with Rex” at 3:00 pm."),
        ("tomorrow from two till five", "Nothing is on until “Book club” at 7:00 pm tomorrow."),
    ],
)
def test_a_question_about_some_hours_is_answered_for_those_alone(story, hours, said):
    assert story.ask(f"so am i free {hours}", f'do: agenda("{hours}")') == said


def test_a_timer_can_be_named_by_its_length(story):
    story.ask("set a timer for 10 minutes")
    said = story.ask("are my ten minutes nearly up", 'do: agenda("", "ten minutes")')
    assert "timer is due in 9 minutes 40 seconds" in said
    assert "Standup" not in said


def test_an_answer_that_says_the_subject_more_fully_replaces_it(story):
    story.ask("uh i need a nudge about the school thing", 'do: remind("", "the school thing")')
    written = 'do: remind("at five", "sign the school trip form")'
    said = story.ask("sorry yeah at five to sign the school trip form", written)
    assert said == "Okay, I'll remind you to sign the school trip form at 5:00 pm."


@pytest.mark.parametrize("hours", ["between nine and eleven", "after nine"])
def test_an_hour_that_has_just_passed_is_not_taken_for_the_evenings(story, hours):
    assert "Standup" in story.ask(f"so am i free {hours}", f'do: agenda("{hours}")')


def test_a_stretch_that_ends_on_another_day_keeps_all_its_days(story):
    said = story.ask("so what have i got until friday at five", 'do: agenda("until friday at five")')
    assert "Book club" in said


@pytest.mark.parametrize("what", ["15 minute standup", "next 15 minutes"])
def test_other_words_with_a_timers_length_do_not_name_it(story, what):
    story.until(48 * 60)
    story.ask("set a timer for 15 minutes")
    assert "Standup" in story.ask(f"so what about the {what}", f'do: agenda("", "{what}")')


def test_asking_whether_much_is_on_during_a_focus_session_is_about_the_calendar(story):
    story.ask("focus session for twenty minutes")
    assert "Standup" in story.ask("have i got much on", "do: agenda()")


def with_calendar(tmp_path, *events):
    (tmp_path / "a.ics").write_text(calendar(*events))
    story = Asker(calendars=(str(tmp_path / "a.ics"),), initiative=0)
    story.until(60)
    return story


def test_a_day_beyond_what_was_read_is_not_called_empty(tmp_path):
    story = with_calendar(tmp_path, event("Dentist", ":20270303T100000Z", ":20270303T110000Z"))
    assert "nothing on your calendar" not in story.ask(
        "What do I have on March 3rd?", 'do: agenda("March 3rd")'
    )


def test_a_day_that_is_over_is_not_called_empty(tmp_path):
    story = with_calendar(tmp_path, event("Dentist", ":20270103T100000Z", ":20270103T110000Z"))
    said = story.ask("what was on my calendar yesterday", 'do: agenda("yesterday")')
    assert said == "Yesterday you had “Dentist” at 10:00 am."


def test_it_says_how_far_ahead_it_reads(story):
    said = story.ask("What do I have on March 3rd?", 'do: agenda("March 3rd")')
    assert said.endswith("I only read your calendar from yesterday to 35 days ahead.")
