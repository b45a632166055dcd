import pytest
from asker import Asker

from assistant.messages import Steer
from assistant.record.export import transcript


def shopping():
    story = Asker(initiative=0)
    story.ask("Add milk to my shopping list")
    story.ask("Add some rice to my shopping list")
    return story


def test_a_list_starts_by_itself_needs_no_folder_and_outlives_a_restart():
    story = shopping()
    story.restarts(40, 10)
    story.until(60)
    assert story.ask("What's on my grocery list?") == "On your shopping list: milk and some rice."
    assert not story.readings


def test_only_their_own_items_are_added_and_each_once():
    story = shopping()
    story.ask("we need milk n eggs", 'do: list_add("groceries", "milk", "eggs", "organic butter")')
    assert story.lists == {"shopping": ["milk", "some rice", "eggs"]}


def test_an_item_is_removed_and_a_missing_one_is_named():
    story = shopping()
    assert (
        story.ask("Remove rice from my shopping list") == "Okay, I've taken some rice off your shopping list."
    )
    assert story.ask("Remove jam from my shopping list") == "I can't find jam on your shopping list."
    assert (story.did, story.lists) == ([("list_remove", "failed")], {"shopping": ["milk"]})


def test_with_two_lists_and_neither_in_mind_it_asks_which():
    story = shopping()
    story.ask("Start a packing list.")
    story.restarts(60, 10)
    story.until(80)
    assert story.ask("Add socks to my list.") == "Which list: shopping or packing?"
    story.ask("packing", 'do: list_add("packing")')
    assert story.lists["packing"] == ["socks"]


def test_a_note_is_kept_and_exported():
    story = Asker()
    story.ask("Make a note that the car is on level 3")
    assert story.lists == {"notes": ["the car is on level 3"]}
    assert "Action: Added “the car is on level 3” to your notes" in "".join(transcript(story.home))


def test_a_tick_on_the_page_removes_an_item_and_can_be_undone():
    story = shopping()
    story.post(41, Steer, "remove", story.of("agenda")[-1]["lists"][0]["items"][0]["id"])
    story.until(42)
    assert story.lists == {"shopping": ["some rice"]}
    story.post(43, Steer, "undo", (id := story.of("did")[-1]["id"]))
    story.until(44)
    assert (sorted(story.lists["shopping"]), story.of("did")[-1]["undid"]) == (["milk", "some rice"], [id])


def test_an_item_that_is_only_alike_is_asked_about_while_the_others_go():
    story = shopping()
    said = story.ask("got the rice and the coconut milk", 'do: list_remove("", "rice", "coconut milk")')
    assert said.endswith("Do you mean milk on your shopping list?")
    assert story.lists == {"shopping": ["milk"]}
    story.ask("Yes.")
    assert story.lists == {"shopping": []}


def test_only_the_list_that_they_name_is_touched():
    story = shopping()
    assert story.ask("Remove milk from my camping list.") == "You have no camping list."
    story.ask("Add balloons to my party shopping list.")
    assert story.lists == {"shopping": ["milk", "some rice"], "party shopping": ["balloons"]}


def test_items_that_leave_two_lists_are_read_back_with_their_own():
    story = Asker()
    story.ask("Add jam to my shopping list.")
    story.ask("Add socks to my packing list.")
    said = story.ask("got jam n socks", 'do: list_remove("", "jam", "socks")')
    assert said == "Okay, I've taken jam off your shopping list and socks off your packing list."


def test_it_says_whether_an_item_is_on_a_list_and_adds_nothing():
    story = Asker()
    story.ask("Add oats to my shopping list")
    assert "oats is on your shopping list" in story.ask("did i put oats down", 'do: list_has("", "oats")')
    assert story.ask("and is jam on it", 'do: list_has("shopping", "jam")') == "On your shopping list: oats."
    assert story.lists == {"shopping": ["oats"]}


def test_an_item_given_as_the_list_is_taken_off_after_a_yes():
    story = Asker()
    story.ask("Add oats to my shopping list")
    story.ask("Add jam to my shopping list")
    line = story.ask("scratch the oats", 'do: list_read("shopping")\ndo: list_remove("oats")')
    assert line == "Shall I take oats off your shopping list?"
    story.ask("Yes.")
    assert story.lists == {"shopping": ["jam"]}


@pytest.mark.parametrize(
    ("written", "left"),
    [("all but jam", ["jam"]), ("all but soap", ["tea", "jam", "rice"]), ("last one", ["tea", "jam"])],
)
def test_items_are_taken_off_by_exception_or_by_place(written, left):
    story = Asker()
    story.ask("need tea jam rice", 'do: list_add("shopping", "tea", "jam", "rice")')
    story.ask("right lose some of those", f'do: list_remove("", "{written}")')
    assert story.lists == {"shopping": left}


def test_what_they_except_is_asked_about_if_the_model_names_only_that():
    story = Asker()
    story.ask("need tea jam rice", 'do: list_add("shopping", "tea", "jam", "rice")')
    asked = story.ask("got the lot except for the jam", 'do: list_remove("", "jam")')
    assert (asked, len(story.lists["shopping"])) == ("Shall I take off everything but jam?", 3)
    story.ask("yes")
    assert story.lists == {"shopping": ["jam"]}


def test_a_list_keeps_the_small_words_inside_its_name_and_gets_no_name_of_the_models():
    story = Asker()
    story.ask("new list gifts for the kids a kite", 'do: list_add("gifts for the kids", "a kite")')
    story.ask("and a drum too", 'do: list_add("toys", "a drum")')
    assert story.lists == {"gifts for the kids": ["a kite", "a drum"]}


@pytest.mark.parametrize(
    ("form", "name", "items"),
    [
        ("Add {} to my to-do list.", "to-do", ["take the bins out", "take the bins in"]),
        ("Make a note that {}.", "notes", ["I owe Sam 20 pounds", "Sam owes me 20 pounds"]),
    ],
)
def test_items_that_differ_in_small_words_are_both_kept(form, name, items):
    story = Asker(initiative=0)
    for item in items:
        story.ask(form.format(item))
    assert story.lists == {name: items}


@pytest.mark.parametrize("task", ["go to the bank", "take the car to the garage"])
def test_a_task_with_to_the_in_it_stays_whole(task):
    story = Asker(initiative=0)
    story.ask(f"Add {task} to my to-do list", f'do: list_add("to do", "{task}")')
    assert story.lists == {"to-do": [task]}


def test_the_top_of_a_list_is_no_new_list():
    story = Asker(initiative=0)
    story.ask("Add rice to my shopping list")
    story.ask("Add milk to the top of my shopping list", 'do: list_add("shopping", "milk")')
    assert list(story.lists) == ["shopping"]


def test_the_shopping_list_is_not_the_party_shopping_list_once_cleared():
    story = Asker(initiative=0)
    story.ask("Add rice to my shopping list")
    story.ask("Add balloons to my party shopping list")
    story.ask("Clear my shopping list")
    story.ask("Add milk to my shopping list")
    assert story.lists == {"shopping": ["milk"], "party shopping": ["balloons"]}


def test_after_clearing_a_list_it_is_still_the_list():
    story = Asker(initiative=0)
    story.ask("Add socks to my packing list")
    story.ask("Add rice to my shopping list")
    story.ask("Clear my shopping list")
    story.ask("Add milk to the list")
    assert story.lists["packing"] == ["socks"]


@pytest.mark.parametrize("said", ["Read me the whole list", "Read me my whole shopping list"])
def test_the_whole_list_is_the_list(said):
    story = Asker(initiative=0)
    story.ask("Add rice to my shopping list")
    assert story.ask(said, 'do: list_read("shopping")') == "On your shopping list: rice."


def test_the_same_list_is_no_new_list():
    story = Asker(initiative=0)
    story.ask("Add rice to my shopping list")
    story.ask("Add milk to the same list", 'do: list_add("", "milk")')
    assert story.lists == {"shopping": ["rice", "milk"]}


@pytest.mark.parametrize("said", ["Add milk to my shopping list", "Focus on my essay"])
def test_undo_does_not_reach_past_a_deed_that_stored_nothing(said):
    story = Asker(initiative=0)
    story.ask("Add milk to my shopping list")
    story.ask("Set an alarm for 7 pm")
    story.ask(said)
    story.ask("Undo that.")
    assert len(story.set) == 1


def test_a_list_may_be_named_whole_foods():
    story = shopping()
    story.ask("Add tofu to my Whole Foods list")
    assert story.lists["whole foods"] == ["tofu"]
