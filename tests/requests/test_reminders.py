"""Every story begins at 9:00 on Monday 4 January 2027, and each turn takes 20 seconds."""

import pytest
from asker import Asker

DENTIST = "Remind me at 3 to ring the dentist."
RING = "Reminder to ring the dentist"


def having(*turns):
    story = Asker(initiative=0)
    for turn in turns:
        story.ask(turn)
    return story


@pytest.mark.parametrize(
    ("words", "written", "kept"),
    [
        ("Remind me to call Mum at 5:30 pm", "", {"Reminder to call Mum": "04 17:30:00"}),
        ("a ten minute pasta timer", "", {"Pasta timer": "04 09:10:00"}),
        ("Set a timer for 1/2 an hour", "", {"30 minute timer": "04 09:30:00"}),
        ("wake me up at 6:30", "", {"Alarm": "05 06:30:00"}),
        ("Remind me on New Year's Eve at 6pm to ring Gran", "", {"Reminder to ring Gran": "31 18:00:00"}),
        ("Remind me at 3 pm Pacific time to dial in", "", {"Reminder to dial in": "04 23:00:00"}),
        (
            "a timer for 10 minutes for the eggs and 20 for the rice",
            'do: timer("10 minutes", "eggs")\ndo: timer("20 minutes", "the rice")',
            {"Eggs timer": "04 09:10:00", "Rice timer": "04 09:20:00"},
        ),
        (
            "remind me to take my meds at one no wait half twelve",
            'do: remind("half twelve", "take my meds")',
            {"Reminder to take your meds": "04 12:30:00"},
        ),
        ("nudge me at one no wait half twelve", 'do: remind("at 12:30")', {"Reminder": "04 12:30:00"}),
        (
            "erinnere mich morgen um halb drei an den Zahnarzt",
            'do: remind("morgen um halb drei", "den Zahnarzt")',
            {"Reminder about “den Zahnarzt”": "05 14:30:00"},
        ),
    ],
)
def test_what_is_stored_is_what_was_asked_for(words, written, kept):
    story = having()
    story.ask(words, written)
    assert story.set == kept
    assert story.did == [("remind", "done")] * len(kept)
    assert len(story.readings) == bool(written)


def test_a_length_is_read_back_exactly():
    assert "in 2 minutes 30 seconds" in having().ask("Set a timer for two and a half minutes")


def test_a_date_that_could_be_either_of_two_gets_a_question():
    story = having()
    assert "1 March" in story.ask("Remind me on 3/1 at 10 to pay the rent")
    assert (story.did, story.set) == ([("remind", "asked")], {})


def test_a_time_or_a_subject_that_the_model_made_up_is_not_stored():
    story = having()
    assert story.ask("get a timer going", 'do: timer("10 minutes")') == "How long should the timer run?"
    story = having()
    story.ask("avísame a las 5 para llamar al dentista", 'do: remind("a las 5", "dental appointment")')
    assert story.set == {"Reminder": "04 17:00:00"}


@pytest.mark.parametrize(
    ("answer", "written"), [("At 5.", ""), ("oh um five I guess", 'do: move("", "five")')]
)
def test_the_answer_to_its_question_completes_the_request(answer, written):
    story = having("Remind me tomorrow to ring the dentist.")
    story.ask(answer, written)
    assert story.set == {RING: "05 17:00:00"}


def test_a_new_request_is_not_taken_for_that_answer():
    story = having("Remind me to ring the dentist.")
    story.ask("Remind me at 4 to feed the cat.")
    assert story.set == {"Reminder to feed the cat": "04 16:00:00"}


@pytest.mark.parametrize(
    ("words", "written", "due"),
    [
        ("Move the dentist reminder to 5pm", "", "04 17:00:00"),
        ("no sorry make that 7", "", "04 19:00:00"),
        (
            "actually push the dentist thing to tomorrow morning",
            'do: move("dentist", "tomorrow morning")',
            "05 09:00:00",
        ),
        ("do the dentist one on friday instead", 'do: move("the dentist one", "on friday")', "08 15:00:00"),
    ],
)
def test_one_is_moved(words, written, due):
    story = having("Remind me at 11 to pay the rent.", DENTIST)
    story.ask(words, written)
    assert story.set == {"Reminder to pay the rent": "04 11:00:00", RING: due}
    assert story.did == [("move", "done")]


def test_moving_one_that_is_not_set_offers_a_new_one():
    story = having()
    assert "I have no reminder" in story.ask("Move my standup reminder to 10:20")
    assert not story.set
    story.ask("Yes please.")
    assert story.set == {"Reminder about “standup”": "04 10:20:00"}


def test_a_timer_is_extended_and_then_snoozed():
    story = having("Set a 3 minute egg timer.", "add five minutes to the egg timer")
    assert story.set == {"Egg timer": "04 09:08:00"}
    story.until(500)
    story.ask("snooze for 5 minutes")
    assert (story.set, story.quiet_until) == ({"Egg timer": "04 09:13:20"}, None)


@pytest.mark.parametrize(
    ("words", "written", "gone"),
    [
        ("Cancel the 10 minute timer", "", {"10 minute timer"}),
        ("cancel the first timer", "", {"10 minute timer"}),
        ("cancel the second timer", "", {"20 minute timer"}),
        ("cancel both timers", "", {"10 minute timer", "20 minute timer"}),
        ("cancel the 3pm reminder", "", {RING}),
        ("scrap the dentist one ill do it online", 'do: cancel("the dentist one")', {RING}),
        ("took my meds already stop the check ins", 'do: cancel("check ins")', {"Check-in"}),
        ("cancel the reminder to ring the gas company", "", set()),
        ("cancel the 4pm reminder", "", set()),
    ],
)
def test_only_what_is_named_is_cancelled(words, written, gone):
    story = having("10 minute timer", "20 minute timer", DENTIST, "Check on me every hour.")
    before = {*story.set}
    story.ask(words, written)
    assert before - {*story.set} == gone
    assert story.did == [("cancel", "done" if gone else "failed")]


def test_a_doubtful_target_gets_a_question():
    story = having("Set a 9 minute egg timer.", "Set a 20 minute rice timer.", DENTIST)
    assert story.ask("Cancel the timer.").startswith("Which one: your egg timer")
    story.ask("the rice", 'do: cancel("rice")')
    assert {*story.set} == {"Egg timer", RING}
    assert story.ask("Cancel the reminder to ring Gran.").startswith("Do you mean your reminder to ring the")
    assert story.ask("No.") == "Okay, I'll leave it."
    assert {*story.set} == {"Egg timer", RING}


def test_a_timer_is_not_taken_for_the_time_of_a_reminder_that_lacks_one():
    story = having("Remind me to ring the dentist.", "10 minute timer")
    assert story.set == {"10 minute timer": "04 09:10:20"}


@pytest.mark.parametrize(
    ("first", "words", "written"),
    [
        ("Remind me at 3 to pay the water bill.", "cancel the reminder to pay the gas bill", ""),
        ("10 minute timer", "cancel the egg timer", ""),
        (DENTIST, "oh and bin the other thing", 'do: cancel("optician appointment")'),
    ],
)
def test_one_that_fits_only_partly_is_offered_and_not_cancelled(first, words, written):
    story = having(first)
    assert story.ask(words, written).startswith("Do you mean your")
    assert story.set
    story.ask("Yes.")
    assert not story.set


def test_cancel_that_takes_back_the_last_deed_and_not_an_older_reminder():
    story = having(DENTIST, "Add milk to my shopping list.", "Cancel that.")
    assert ([*story.set], story.lists) == ([RING], {})


def test_stopping_the_check_ins_spares_a_reminder_that_repeats():
    story = having(
        "Remind me every day at 8 to take my meds.", "Check on me every hour.", "Stop the check-ins."
    )
    assert [*story.set] == ["Reminder to take your meds"]


@pytest.mark.parametrize("words", ["Cancel that.", "Undo."])
def test_taking_back_an_unfinished_request_leaves_what_is_set(words):
    story = Asker()
    story.ask("Remind me at 3 to stretch.")
    story.ask("Remind me to water the fern.")
    assert (story.ask(words), [*story.set]) == ("Okay, I'll leave it.", ["Reminder to stretch"])


def test_my_reminder_is_not_the_timer_that_was_set_after_it():
    story = Asker()
    story.ask("Remind me at 3 to stretch.")
    story.ask("Set a 10 minute timer.")
    story.ask("Cancel my reminder.")
    assert [*story.set] == ["10 minute timer"]


def test_make_it_asks_when_no_reminder_is_in_mind():
    story = Asker(initiative=0)
    story.ask("Remind me at 3 to stretch.")
    story.until(1200)
    assert story.ask("Make it 7 pm.").startswith("Do you mean your reminder to stretch")
    assert story.set == {"Reminder to stretch": "04 15:00:00"}


def test_a_word_that_only_begins_like_the_subject_gets_a_question():
    story = Asker()
    story.ask("Remind me at 3 about the cardiologist.")
    assert story.ask("Cancel my reminder about the card.").startswith("Do you mean")
    assert story.set


@pytest.mark.parametrize(
    ("words", "about", "title"),
    [
        ("no answer remind me again at ten", "no answer", "Reminder to ring the bank"),
        ("i forgot my pills again poke me at ten", "my pills", "Reminder about “your pills”"),
        ("remind me at ten to try the garage again", "try the garage", "Reminder to try the garage"),
    ],
)
def test_again_means_the_one_that_just_rang_unless_they_name_another(words, about, title):
    story = Asker()
    story.ask("Remind me in 10 seconds to ring the bank.")
    story.ask(f"hm {words}", f'do: remind("at ten", "{about}")')
    assert story.set == {title: "04 10:00:00"}


def test_a_second_snooze_changes_the_first():
    story = Asker()
    story.ask("Remind me in 10 seconds to stretch.")
    story.ask("Snooze.")
    story.ask("Snooze for 20 minutes.")
    assert len(story.of("agenda")[-1]["reminders"]) == 1
    assert story.set["Reminder to stretch"].startswith("04 09:20")


@pytest.mark.parametrize(
    ("words", "written", "due"),
    [
        ("Take 4 minutes off the egg timer", "", "04 09:06:00"),
        ("they need 90 seconds less", 'do: shorten("", "90 seconds")', "04 09:08:30"),
        ("Take 20 minutes off the timer", "", "04 09:10:00"),
        ("let it run till half past nine", 'do: extend("", "half past nine")', "04 09:30:00"),
    ],
)
def test_a_timer_is_shortened_or_given_a_new_end(words, written, due):
    story = having("Set a 10 minute egg timer")
    story.ask(words, written)
    assert story.set == {"Egg timer": due}


def test_a_new_end_just_after_asking_for_quiet_is_for_the_quiet():
    story = having("Be quiet until 11.")
    story.ask("actually make that three o'clock", 'do: extend("till three o\'clock")')
    assert story.quiet_until == "04 15:00"


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("kill the three o'clock one", 'do: snooze("three o\'clock")'),
        ("never mind the dentist it is sorted already", 'do: cancel("sorted mind")'),
    ],
)
def test_a_muddled_call_to_cancel_becomes_a_question(words, written):
    story = having(DENTIST)
    assert "ring the dentist" in story.ask(words, written)
    assert story.set
    story.ask("Yes.")
    assert not story.set


def test_with_no_reminders_it_tells_of_the_to_do_list():
    story = having("Add mend the fence to my to-do list")
    assert "mend the fence" in story.ask("what's left to do", "do: agenda()")


def test_a_daily_reminder_is_also_set_for_tomorrow():
    story = having("Remind me every day at 8 pm to take my pills.")
    assert story.set == {"Reminder to take your pills": "04 20:00:00"}
    said = story.ask("What do I have tomorrow?")
    assert "no reminders" not in said
    assert "pills" in said


@pytest.mark.parametrize(
    ("about", "when", "due"),
    [("start dinner", "at 5", "04 17:00:00"), ("book dinner", "at 10", "04 10:00:00")],
)
def test_a_meal_at_the_end_of_a_subject_stays_in_it(about, when, due):
    story = having()
    story.ask(f"Remind me to {about} {when}.", f'do: remind("{when}", "{about}")')
    assert story.set == {f"Reminder to {about}": due}


@pytest.mark.parametrize(("when", "due"), [("3", "05 15:00:00"), ("Friday at 4", "08 16:00:00")])
def test_a_morning_reminder_is_not_moved_into_the_night(when, due):
    story = having("Remind me tomorrow at 9 to ring the dentist.", f"Move the dentist reminder to {when}.")
    assert story.set == {"Reminder to ring the dentist": due}


def test_the_first_reminder_is_the_first_that_was_just_read_out():
    story = having("Remind me at 5 pm to call Mum.", "Remind me at 11 to pay the rent.")
    assert story.ask("What reminders do I have?").startswith("Your reminder to pay the rent")
    story.ask("Cancel the first reminder.")
    assert "Reminder to call Mum" in story.set


@pytest.mark.parametrize(
    ("first", "words", "which", "left"),
    [
        ("Wake me every day at 7.", "cancel my alarms just for tomorrow", "alarms", {"Alarm": "06 07:00:00"}),
        (
            "Remind me every day at 8 pm to stretch.",
            "cancel the stretch reminders just for today",
            "stretch",
            {"Reminder to stretch": "05 20:00:00"},
        ),
    ],
)
def test_just_for_one_day_skips_in_the_plural_too(first, words, which, left):
    story = having(first)
    story.ask(words, f'do: cancel("{which}")')
    assert story.set == left


def test_the_dinner_reminder_is_the_one_about_dinner():
    story = having("Remind me at 7 pm to call Mum.")
    story.ask("Remind me at 4 to cook dinner.", 'do: remind("at 4", "cook dinner")')
    assert {*story.set} == {"Reminder to call Mum", "Reminder to cook dinner"}
    story.ask("Cancel the dinner reminder.")
    assert "Reminder to call Mum" in story.set


def test_next_week_is_kept_through_two_questions():
    story = having()
    assert story.ask("Remind me next week to ring the dentist.") == "On which day?"
    assert story.ask("Tuesday.") == "At what time?"
    story.ask("At 10.")
    assert story.set == {"Reminder to ring the dentist": "12 10:00:00"}


def test_every_day_this_week_ends_with_the_week():
    said = having().ask("Remind me every day this week at 8 pm to take my pills.")
    assert "every day until" in said


def test_check_ins_still_end_when_their_pace_is_changed():
    story = having()
    assert " until " in story.ask("Check on me every 25 minutes.")
    assert "every 10 minutes until" in story.ask("Make it every 10 minutes.")


def test_check_ins_that_start_later_do_not_end_before_they_start():
    said = having().ask("Check on me every 30 minutes from 2 pm.")
    assert "next at 2:00 pm" in said
    assert "until 1:00 pm" not in said


def test_moving_a_weekly_one_to_another_day_once_leaves_its_usual_hour():
    story = having(
        "Remind me every Wednesday at 7 pm to put the bins out.",
        "Move the bins reminder to Thursday at 9 am.",
    )
    assert [*story.set.values()] == ["07 09:00:00"]
    story.skew = 3 * 86400
    story.until(story.stage.now + 120)
    assert [*story.set.values()] == ["13 19:00:00"]
