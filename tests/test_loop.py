from story import Story

from assistant.messages import Audience, Panel, Problem, Typing
from assistant.models.request import TooLong


def test_it_greets_first_and_answers_what_is_typed():
    story = Story("thought: Easy.\nsay: Paris.")
    story.types(10, "Capital of France?")
    story.until(12)
    assert story.unprompted() == [(1.0, "greeting")]
    assert story.texts("heard") == ["Capital of France?"]
    assert story.texts("say", reason="reply") == ["Paris."]
    assert story.texts("thought") == ["Easy."]


def test_a_plain_message_costs_one_call_typed_or_spoken():
    story = Story()
    story.types(0, "Hello.")
    story.says(3, "How are you?")
    story.until(8)
    assert len(story.model.requests) == len(story.of("say")) == 2


def test_the_greeting_waits_for_someone_to_greet():
    story = Story()
    story.post(0, Audience, False)
    story.post(100, Audience, True)
    story.until(99)
    assert not story.model.requests
    story.until(105)
    assert story.unprompted() == [(101, "greeting")]


def test_a_question_answered_only_in_thought_is_asked_again_aloud():
    story = Story("thought: It is Paris.", "say: Paris.")
    story.types(0, "Capital of France?")
    story.until(5)
    assert story.texts("say") == ["Paris."]


def test_a_model_that_only_ever_thinks_still_gets_an_honest_spoken_line():
    story = Story("thought: secret", "thought: secret")
    story.types(0, "Capital of France?")
    story.until(10)
    spoken = " ".join(story.texts("say"))
    assert "couldn't" in spoken
    assert "secret" not in spoken


def test_markup_is_shown_but_not_read_out():
    story = Story("say: **See** https://example.com/a now 😊")
    story.types(0, "Where?")
    story.until(5)
    (line,) = story.of("say")
    assert not any(mark in line["text"] for mark in ("*", "http", "😊"))
    assert "https://example.com/a" in line["written"]


def test_every_request_suits_a_strict_template_and_a_small_context():
    story = Story(*[f"say: Reply {n} " + "goes on a bit " * 5 for n in range(120)], reads_ahead=True)
    for n in range(120):
        (story.types if n % 2 else story.says)(40 + 12 * n, f"Turn {n}, " + "with some words " * (n % 9))
    story.types(1700, "数字 12345 " * 3000 + "So what?")
    story.until(1710)
    for request in story.model.requests:
        roles = [message["role"] for message in request.messages]
        room = 200 if request.max_tokens else 0  # for the reply
        assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]
        assert all(message["content"].strip() for message in request.messages)
        assert sum(len(message["content"].encode()) / 3 + 5 for message in request.messages) <= 4096 - room
    assert len(story.of("heard")) == 121
    assert story.prompt("user")[-1].endswith("So what?")


def test_the_start_of_the_prompt_changes_rarely():
    story = Story(context=8192)
    for n in range(300):
        story.types(5 * n, f"This is turn {n} of a long and steady conversation.")
    story.until(1500)
    assert (
        1 < len({request.messages[len(request.prefix)]["content"] for request in story.model.requests}) < 12
    )


def test_after_a_refusal_the_words_are_kept_and_answered():
    story = Story(Problem("Busy (429)."), Problem("Busy (429)."), "say: Here I am.")
    story.types(0, "Are you there?")
    story.until(10)
    assert story.texts("error") == ["Busy (429)."]
    assert story.texts("say") == ["Here I am."]
    assert story.prompt("user")[-1].endswith("Are you there?")


def test_the_pages_are_told_when_the_model_goes_down_and_when_it_is_back():
    story = Story(Problem("Down."), "say: Here I am.")
    story.types(0, "Are you there?")
    story.until(4)
    assert [event["model_down"] for event in story.of("health")] == [True, False]


def test_a_runner_that_stays_down_is_asked_less_and_less():
    story = Story()
    story.model.remark = story.model.thought = lambda n: Problem("Down.")
    story.until(3600)
    assert story.texts("error") == ["Down."]
    assert len(story.model.requests) < 30


def test_a_reply_that_breaks_off_keeps_its_whole_sentences():
    story = Story(["say: First part. Second pa", Problem("It broke off.")])
    story.types(0, "Go.")
    story.types(5, "And?")
    story.until(6)
    assert story.texts("say") == ["First part.", "Noted."]
    assert story.texts("error") == ["It broke off."]
    assert story.prompt("assistant") == ["say: First part."]


def test_a_context_smaller_than_assumed_shortens_the_prompt():
    story = Story(*["say: Noted."] * 30, TooLong("Too long."), "say: Still here.", context=5000)
    for n in range(31):
        story.types(3 * n, f"Message {n} has a fair number of ordinary words in it.")
    story.until(100)
    *_, refused, retried = (request for request in story.model.requests if not request.background)
    assert len(retried.messages[len(retried.prefix) :]) < 0.6 * len(refused.messages[len(refused.prefix) :])
    assert story.texts("say")[-1] == "Still here."
    assert not story.of("error")


def test_a_line_is_not_delivered_once_the_last_page_has_gone():
    story = Story("say: One two three four five six seven eight nine ten.")
    story.types(0, "Count.")
    story.post(0.8, Audience, False)
    story.post(20, Audience, True)
    story.types(21, "Go on.")
    story.until(22)
    assert story.prompt("assistant") == ["say: One two"]


def test_a_bare_silence_gets_one_thought_or_with_the_panel_open_one_each_time_it_doubles():
    watched, alone = Story(), Story()
    watched.post(0, Panel, True)
    for story in (watched, alone):
        story.until(600)
    assert len(watched.of("thought")) == 8
    assert len(alone.of("thought")) == 1


def test_it_does_not_speak_up_while_the_user_is_typing():
    story = Story()
    for at in range(0, 30, 2):
        story.post(at, Typing)
    story.until(30)
    assert not story.of("say")


def test_the_model_is_told_the_time_and_the_face_only_when_they_are_news():
    story = Story()
    story.looks(0, "sad")
    story.types(0, "One.")
    story.types(5, "Two.")
    story.until(6)
    assert story.prompt("user") == [
        "[Monday 4 January 2027, 9:00 am; on camera they seem a bit down] One.",
        "Two.",
    ]


def test_a_lower_case_interjection_gets_its_capital_and_a_command_does_not():
    story = Story("say: okay, then rice.", "say: ls lists them.")
    story.types(0, "I hate omelettes.")
    story.types(10, "Which command is it?")
    story.until(20)
    assert story.texts("say") == ["Okay, then rice.", "ls lists them."]


def test_it_is_not_told_to_plead_ignorance_of_what_is_still_in_view():
    story = Story(off=frozenset({"requests"}))
    story.types(0, "My sister is called Odile.")
    story.types(10, "What is my sister called?")
    story.types(20, "What is my middle name?")
    story.until(25)
    asked = [each.messages[-1]["content"] for each in story.model.requests if not each.background]
    assert ["you don't know" in turn for turn in asked[-2:]] == [False, True]


def test_a_runner_that_caches_is_given_the_summary_of_trimmed_talk_only_in_a_lull(monkeypatch):
    story = Story(reads_ahead=True, context=4400, off=frozenset({"sleep"}))
    story.until(1)
    monkeypatch.setattr("assistant.life.life.Life.background", lambda _: ("", "They keep bees."))
    for n in range(30):
        story.types(2 + 5 * n, f"Turn {n}, " + "with some words " * 4)
    story.until(155)
    assert "Turn 0," not in str(story.model.requests[-1].messages)
    assert not any("They keep bees." in str(request.messages) for request in story.model.requests)
    story.types(400, "Back again.")
    story.until(401)
    assert "They keep bees." in str(story.model.requests[-1].messages)
