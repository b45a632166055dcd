import pytest
from asker import Asker

from assistant.messages import Steer
from assistant.record.verify import verify
from perception.percepts import Turn


def told():
    story = Asker(initiative=0)
    story.ask("I'm asking for 62k at the interview.", "say: 62k sounds fair.")
    story.ask("My cat is called Mango.")
    return story


@pytest.mark.parametrize("on_the_page", [False, True])
def test_it_shows_what_would_go_and_erases_it_and_the_request_on_a_yes(on_the_page):
    story = told()
    assert "“I'm asking for 62k at the interview.”" in story.ask("Please delete 62k from your memory")
    assert story.did == [("forget", "asked")]
    assert story.holds("62k")
    (question,) = story.of("agenda")[-1]["questions"]
    if on_the_page:
        story.post(story.stage.now, Steer, "allow", question["id"])
        story.until(100)
    else:
        story.ask("Yes.")
    assert "erased" in story.texts("say")[-1]
    assert not story.holds("62k") and not story.holds("from your memory")
    assert story.holds("Mango")
    story.ask("Hello again.")
    assert "62k" not in str(story.model.requests[-1])
    assert verify(story.home / "record.jsonl").ok


@pytest.mark.parametrize("between", ["No.", "What is the capital of Peru?"])
def test_a_later_yes_erases_nothing(between):
    story = told()
    story.ask("Forget what I said about the interview.")
    story.ask(between)
    story.ask("Yes.", "do: yes()")
    assert story.holds("asking for")


def test_the_model_cannot_erase_without_the_question():
    story = told()
    story.ask("oh never mind all that", 'do: erase("62k")')
    assert story.holds("asking for")


def test_a_list_item_is_forgotten_like_anything_else():
    story = told()
    story.ask("Add quokkafern to my shopping list.")
    story.ask("Erase quokkafern from your memory.")
    story.ask("Yes.")
    assert not story.lists and not story.holds("quokkafern")
    assert story.ask("Undo that.") == "There is nothing that I can undo."


def test_it_goes_off_the_record_and_back_when_asked():
    story = told()
    story.ask("Let's go off the record")
    story.ask("My PIN is 9941730286.")
    story.ask("Back on the record.")
    story.ask("I like quinces.")
    assert [each["off"] for each in story.of("record")] == [True, False]
    assert not story.holds("9941730286") and "9941730286" not in str(story.model.requests[-1])
    assert story.holds("quinces")


def test_a_name_does_not_take_a_longer_word_along():
    story = Asker(initiative=0)
    story.ask("Ben owes me money.")
    story.ask("My housing benefit was stopped.")
    assert "benefit" not in story.ask("Forget what I said about Ben.")
    story.ask("Yes.")
    assert story.holds("housing benefit") and not story.holds("owes me")


def test_a_yes_to_some_later_line_is_no_yes_to_erasing():
    story = told()
    story.ask("Remind me in 50 seconds to stretch.")
    story.ask("Forget what I said about the interview.")
    story.until(story.stage.now + 30)
    assert story.ask("Yes.").endswith("Shall I go ahead?")
    assert story.holds("asking for")
    story.ask("Yes.")
    assert not story.holds("asking for")


def test_a_question_stays_open_when_it_is_said_again():
    story = told()
    assert story.ask("Forget what I said about the interview.") == story.ask("Say that again.")
    story.ask("Yes.")
    assert not story.holds("asking for")


def test_it_says_that_the_turn_which_goes_off_the_record_was_itself_saved():
    said = told().ask("keep this off the record but my PIN is 9941730286", 'do: record("off")')
    assert "What you just said was saved" in said


def test_the_turn_that_goes_back_on_the_record_stores_nothing_else():
    story = told()
    story.ask("Off the record.")
    story.ask("put quokkafern on my list and carry on as usual", 'do: record("on")\ndo: note("quokkafern")')
    assert not story.holds("quokkafern")


def test_an_undo_off_the_record_puts_a_saved_reminder_back_for_good():
    story = told()
    for words in (
        "Remind me at 3 to stretch.",
        "Off the record.",
        "Cancel it.",
        "Undo.",
        "Back on the record.",
    ):
        story.ask(words)
    assert [*story.set] == ["Reminder to stretch"]


def test_going_off_the_record_does_not_wait_for_an_earlier_turn_to_be_read():
    story = told()
    for words in ("so about my neighbour", "Off the record.", "She is called Quokkafern."):
        story.stage.post(Turn(story.stage.now, words))
    story.until(story.stage.now + 30)
    assert not story.holds("Quokkafern")


def test_a_read_back_that_was_owed_off_the_record_is_not_given_on_it():
    story = told()
    story.ask("Off the record.")
    for words in ("Remind me at 3 about quokkafern.", "Back on the record."):
        story.stage.post(Turn(story.stage.now, words))
    story.until(story.stage.now + 30)
    assert not story.holds("quokkafern")
