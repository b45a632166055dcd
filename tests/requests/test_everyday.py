"""Kinds of loose turn that a small model misreads. The embedder is real, and the misreading is given."""

import pytest
from asker import Asker

from assistant.work.files import Folder
from assistant.work.toolbox import Toolbox


@pytest.fixture
def story(embed):
    story = Asker(embed=embed, steerable=True)
    story.ask("Add oat milk to my shopping list.")
    return story


def test_the_model_is_shown_the_items_that_a_turn_touches_on(story):
    story.ask("take the milk off we have some", 'do: list_remove("", "oat milk")')
    assert story.readings[-1].messages[-1]["content"].endswith("we have some [already listed: oat milk]")
    assert story.lists == {"shopping": []}


def test_an_item_may_be_taken_off_in_a_turn_that_sounds_only_like_adding(story):
    story.ask("got the milk, add rye bread", 'do: list_remove("", "oat milk")\ndo: list_add("", "rye bread")')
    assert "list_remove(" in story.readings[-1].grammar
    story.ask("add a jar of honey and some rice", 'do: list_add("", "a jar of honey", "rice")')
    assert "list_remove(" not in story.readings[-1].grammar


def test_a_story_about_being_interrupted_cannot_set_a_rule_and_asking_for_it_can(story):
    story.ask("My son interrupts me whenever I say frankly, it drives me mad.", "say: How tiresome.")
    assert not any("interrupt_on_word(" in each.grammar for each in story.readings)
    asks = "my son says i overdo frankly so pull me up when i say it"
    assert "cut in" in story.ask(asks, 'do: interrupt_on_word("frankly")')


def test_scraps_of_what_was_taken_off_are_not_put_back(story):
    story.ask("take the milk off we have some", 'do: list_remove("", "oat milk")\ndo: list_add("", "milk")')
    assert story.lists == {"shopping": []}


def test_a_replacement_with_some_of_the_same_words_is_added(story):
    story.ask("not oat milk just milk", 'do: list_remove("", "oat milk")\ndo: list_add("", "milk")')
    assert story.lists == {"shopping": ["milk"]}


def test_a_note_that_speaks_of_a_list_stays_a_note(story):
    story.ask("Note that the shopping list is on the fridge.")
    assert story.lists["shopping"] == ["oat milk"]


def test_no_list_is_made_out_of_talk(story):
    said = story.ask("ladders on the van", 'do: list_add("van", "ladders")', "say: Drive safely.")
    assert (said, story.lists) == ("Drive safely.", {"shopping": ["oat milk"]})


def test_an_item_goes_on_the_list_that_they_named_and_not_the_models_guess(story):
    story.ask("Add pegs to my camping list.")
    story.ask("oh the camping list needs um gloves as well", 'do: list_add("shopping", "gloves")')
    assert story.lists == {"shopping": ["oat milk"], "camping": ["pegs", "gloves"]}


def test_the_reason_for_a_move_is_no_second_move(story):
    story.ask("Remind me at 5 pm to post the form.")
    story.ask(
        "shift the form one to three ill be out by four", 'do: move("form", "three")\ndo: move("", "four")'
    )
    assert story.set == {"Reminder to post the form": "04 15:00:00"}


def test_another_reminder_with_no_subject_is_about_the_same_thing(story):
    story.ask("Remind me at 5 pm to stretch.")
    story.ask("and another reminder at seven pm", 'do: remind("at seven pm", "")')
    assert [each["text"] for each in story.of("agenda")[-1]["reminders"]] == ["Reminder to stretch"] * 2


def test_a_calendar_entry_is_refused_and_a_reminder_offered(story):
    said = story.ask(
        "stick the osteopath in my calendar for friday at two", 'do: add_event("friday at two", "osteopath")'
    )
    assert "only read calendars" in said
    assert story.set == {}
    story.ask("Yes please.")
    assert story.set == {"Reminder about “osteopath”": "08 14:00:00"}


@pytest.mark.parametrize(
    ("turn", "said"),
    [
        ("morning whats the date today", "Today is Monday 4 January 2027."),
        ("what time is it over in tokyo", "It's now 6:00 pm in Tokyo, and 9:00 am here."),
        ("what day is it today tuesday or wednesday", "Today is Monday 4 January 2027."),
        ("what will the date be in ten days", "That is Thursday 14 January."),
        ("morning is it going to rain later", "I can't look that up from here, sorry."),
    ],
)
def test_the_clock_and_the_weather_are_never_left_to_the_model(story, turn, said):
    assert story.ask(turn) == said
    assert story.readings == []


def test_a_question_is_not_taken_for_the_answer_to_an_open_one(story):
    story.ask("i need reminding about the gutters", 'do: remind("", "the gutters")')
    story.ask("how long do you boil a goose egg for", "do: none()", "say: Ten minutes.")
    assert "gutters" not in story.readings[-2].messages[-1]["content"].removeprefix("i need")
    assert story.set == {}


@pytest.mark.parametrize(
    "turn", ["the twins are finally asleep", "remind me at six about the twins costumes"]
)
def test_a_task_is_not_ticked_off_by_a_turn_that_cannot_have_finished_it(story, turn):
    story.model.progress = {"costumes": "the twins | done"}
    story.ask("Add sew the twins costumes to my to do list.")
    story.ask(turn, "do: none()", "say: Good.")
    assert story.lists["to-do"] == ["sew the twins costumes"]


@pytest.mark.parametrize("spoken", ["1,275", "1275"])
def test_a_number_in_an_answer_from_memory_may_be_written_another_way(story, spoken):
    story.model.recalls = {"rent": f"Your rent is {spoken}."}
    story.ask("my rent is going up to 1275 in march", "say: Ouch.")
    assert story.ask("how much did i say my rent is") == f"Your rent is {spoken}."


@pytest.mark.parametrize(
    "turn", ["how much did i spend going by may.csv", "list the names in club.txt by age"]
)
def test_a_turn_that_names_a_file_goes_to_the_menu_with_the_file_tools(embed, tmp_path, turn):
    story = Asker(embed=embed, steerable=True, toolbox=Toolbox(Folder(tmp_path, None).abilities()))
    story.ask(turn)
    assert '"read_file("' in story.readings[0].grammar
    assert '"recall("' not in story.readings[0].grammar
