import pytest
from story import Story

from assistant.messages import ByName, Played
from perception.percepts import NoWords, Paused, Speaking, Turn

TWENTY = "say: " + " ".join(f"n{n}" for n in range(1, 21)) + "."  # 7.4 s


def counting(**options):
    story = Story(TWENTY, **options)
    story.types(0, "Count to twenty.")
    return story


@pytest.mark.parametrize("words", ["Mm-hmm.", "Yeah, okay.", "Uh-huh", "Right.", "Oh, I see."])
def test_a_backchannel_does_not_stop_the_reply(words):
    story = counting()
    story.says(2, words, 0.5)
    story.types(10, "Thanks.")
    story.until(11)
    assert not story.of("cut")
    assert story.texts("heard") == ["Count to twenty.", "Thanks."]
    assert story.prompt("assistant") == [TWENTY]
    assert [event["at"] for event in story.of("audio_pause") + story.of("audio_resume")] == [2, 2.5]


@pytest.mark.parametrize("words", ["Stop.", "No.", "Okay, but why?", "Wait"])
def test_real_words_stop_it_and_history_ends_where_the_voice_did(words):
    story = counting()
    story.says(1.9, words)
    story.until(5)
    assert story.of("audio_pause")[0]["at"] == 1.9
    assert story.texts("cut") == ["n1 n2 n3 n4 n5"]
    assert story.prompt("assistant") == ["say: n1 n2 n3 n4 n5"]


def test_typing_a_message_interrupts_too():
    story = counting()
    story.types(1.9, "Enough.")
    story.until(3)
    assert story.texts("cut") == ["n1 n2 n3 n4 n5"]


def test_history_follows_the_listeners_report_rather_than_the_clock():
    story = counting()
    story.post(3, Played, 1, 0.74)
    story.types(3, "Enough.")
    story.until(4)
    assert story.texts("cut") == ["n1 n2"]


def test_a_listener_that_stops_reporting_does_not_hang_the_loop():
    story = counting()
    story.post(1, Played, 1, 1.0)
    story.until(40)
    assert story.of("thought")


def test_a_cough_only_pauses_it():
    story = counting()
    story.post(2, Speaking)
    story.post(3, NoWords)
    story.until(10)
    assert not story.of("cut")
    assert story.of("presence")[-1] == {"type": "presence", "at": 8.5, "presence": "idle"}


def test_yeah_at_the_end_of_its_question_is_an_answer():
    story = Story("say: Shall I go on with the rest?")
    story.types(0, "Hello.")
    story.says(2.2, "Yeah.")
    story.until(5)
    assert story.texts("heard")[-1] == "Yeah."


def test_its_own_words_are_not_a_turn():
    story = Story("say: The train to Leeds leaves at half past nine from the north platform.")
    story.types(0, "When?")
    story.says(1, "Leeds leaves at half past", 1)
    story.until(10)
    assert story.texts("heard") == ["When?"]
    assert not story.of("cut")


def test_a_pause_in_a_sentence_gets_one_reply_to_the_whole():
    story = Story("say: For when?", "say: Friday it is.")
    story.post(0, Speaking)
    story.post(1, Paused, "Book a table.")
    story.post(1.7, Speaking)
    story.post(2.5, Paused, "Book a table for Friday.")
    story.post(3.3, Turn, "Book a table for Friday.", True)
    story.until(6)
    assert [(line["at"], line["text"]) for line in story.of("say")] == [(3.3, "Friday it is.")]
    assert [event["at"] for event in story.of("audio")] == [3.3]
    answers = [request for request in story.model.requests if not request.background]
    assert len(answers) == 2  # the one drafted at the last pause was used


def test_being_cut_off_before_any_sound_leaves_nothing_in_history():
    story = Story()
    for at, text in enumerate(["One", "Two", "Three", "Four"]):
        story.types(at / 100, text)
    story.until(0.1)
    assert story.prompt("assistant") == []
    assert story.prompt("user")[0].endswith("One\nTwo\nThree\nFour")


def test_silence_is_counted_from_the_end_of_playback():
    story = Story("say: " + "word " * 54)  # 20 s of audio, all sent at once
    story.types(0, "Go.")
    story.until(60)
    assert story.of("thought")[0]["at"] >= 20 + 15


def test_after_a_mumble_the_ticks_resume():
    story = Story()
    story.post(0, Speaking)
    story.post(5, NoWords)
    story.until(6)
    assert story.unprompted() == [(5, "greeting")]


def test_words_are_shown_and_read_ahead_while_the_user_talks():
    story = Story(reads_ahead=True)
    story.says(0, "Tell me about bees.")
    story.until(3)
    assert story.texts("partial") == ["Tell", "Tell me", "Tell me about", "Tell me about bees."]
    *ahead, answer, while_speaking = story.model.requests
    assert {request.max_tokens for request in (*ahead, while_speaking)} == {0}
    assert while_speaking.messages[:-1] == [*answer.messages, {"role": "assistant", "content": "say: Noted."}]
    assert answer.messages[-1]["content"].startswith(ahead[-1].messages[-1]["content"])


def test_by_name_it_keeps_nothing_that_was_not_for_it():
    story = Story(reads_ahead=True)
    story.post(0, ByName, True)
    story.says(30, "The secret merger is on Monday.")
    story.says(40, "Pipe up, what day is it?")
    story.says(45, "And tomorrow?")
    story.says(90, "Back to the secret merger.")
    story.until(120)
    assert story.texts("heard") == ["Pipe up, what day is it?", "And tomorrow?"]
    assert "secret" not in repr(story.events) + repr(story.model.requests)


def test_by_name_a_television_cannot_keep_an_exchange_going():
    story = Story()
    story.post(0, ByName, True)
    story.says(0, "Hello Pipeup.")
    for at in range(3, 120, 3):
        story.says(at, "And now the weather.")
    story.until(130)
    assert len(story.of("heard")) == 5


@pytest.mark.parametrize(("gap", "kept"), [(0.6, []), (1.9, ["say: n1 n2 n3 n4 n5"])])
def test_going_on_just_after_the_answer_began_makes_one_turn_of_both_parts(gap, kept):
    story = Story(TWENTY, "say: Lovely.")
    story.post(0, Speaking)
    story.post(1, Turn, "I went to the market.", True)
    story.says(1 + gap, "with my sister in the rain")
    story.until(8)
    assert len(story.of("cut")) == 1
    assert story.prompt("assistant") == kept
    assert ("market.\nwith my sister" in story.prompt("user")[-1]) == (not kept)
