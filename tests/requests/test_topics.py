"""Reading by topics, with the real embedder: which prompts a turn gets, and what comes of their replies."""

import pytest
from asker import Asker

from assistant.initiative import tact
from assistant.requests import calls
from assistant.requests.actions import BUILT_IN
from assistant.requests.topics import OF_ACTION, TOPICS
from assistant.work.arithmetic import UNSURE

NUDGE = "that took ages anyway poke me at four about the gutters"
READ = 'do: remind("at four", "the gutters")'


@pytest.fixture
def story(embed):
    return Asker(embed=embed, steerable=True)


def read_by(story):
    """For each call, the first action of its topic, or else the conversation."""
    names = {topic.request("x").messages[0]["content"]: topic.actions[0] for topic in TOPICS}
    return [names.get(each.messages[0]["content"], "conversation") for each in story.readings]


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.actions[0])
def test_every_example_is_a_call_of_its_topic_in_the_speakers_words(topic):
    for said, written in topic.examples.items():
        made = calls.parsed(BUILT_IN, written)
        assert len(made) == (written != "none()") * len(written.splitlines()), said
        for call in made:
            assert call.name in (*topic.actions, "answer", "crisis")
            assert calls.grounded(BUILT_IN[call.name], call, said).arguments.keys() == call.arguments.keys()


def test_a_request_costs_one_short_call_that_sees_only_the_turn(story):
    story.ask("my knee is sore again today", "say: Ouch.")
    assert story.ask(NUDGE, READ) == "Okay, I'll remind you about the gutters at 4:00 pm."
    assert read_by(story) == ["conversation", "remind"]
    request = story.readings[-1]
    assert [each["content"] for each in request.messages[request.examples :]] == [NUDGE]


def test_talk_costs_one_call_whose_menu_has_no_deed_but_can_still_call_for_help(story):
    assert story.ask("my physio was really kind to me", "say: Good.") == "Good."
    [request] = story.readings
    assert [name for name in OF_ACTION if f"\n{name}(" in request.messages[0]["content"]] == ["calculate"]
    assert '"crisis("' in request.grammar


def test_a_sum_that_is_little_like_one_can_still_reach_the_calculator(story):
    said = story.ask("do you think my old knees would manage 42 kilometres in miles", "do: calculate()")
    assert (said, read_by(story)) == ("42 kilometres is about 26.1 miles.", ["conversation"])
    assert '"calculate("' in story.readings[0].grammar


def test_talk_with_no_figure_is_not_offered_the_calculator(story):
    story.ask("my physio was really kind to me", "say: Good.")
    assert '"calculate("' not in story.readings[0].grammar


def test_the_adapter_reads_requests_but_neither_talks_nor_reads_a_sign_of_a_crisis(story):
    story.ask("my physio was really kind to me", "say: Good.")
    story.ask(NUDGE, READ)
    assert [each.tuned for each in story.readings] == [False, True]
    assert not OF_ACTION["remind"].request("cancel it all i wont be alive", ["cancel"]).tuned


def test_a_turn_that_its_topic_turns_down_is_answered_as_talk(story):
    assert story.ask("i might put some things on a list later", "do: none()", "say: Wise.") == "Wise."
    assert (read_by(story), story.did) == (["list_add", "conversation"], [])


def test_a_topic_that_finds_only_a_question_leaves_the_whole_turn_to_the_conversation(story):
    turn = "What goes well with lentils?"
    said = story.ask(turn, 'do: answer("What goes well with lentils")', "say: Cumin.")
    assert (said, read_by(story)) == ("Cumin.", ["list_add", "conversation"])
    assert story.readings[-1].messages[-1]["content"].endswith(turn)


def test_two_topics_each_read_their_part(story):
    story.model.stream = lambda request, cancel, stream=story.model.stream: (
        ['do: list_add("shopping", "soap")'] if "their lists" in str(request) else stream(request, cancel)
    )
    story.ask("poke me at four about the gutters and stick soap on the shopping list", READ)
    assert (story.set, story.lists) == ({"Reminder about the gutters": "04 16:00:00"}, {"shopping": ["soap"]})


def test_that_is_read_again_with_the_turn_before(story):
    story.ask("the gutters are overflowing", "say: Oh dear.")
    story.ask("poke me about that at four would you", 'do: remind("at four", "that")', READ)
    assert story.readings[-1].messages[-1]["content"].startswith("the gutters are overflowing poke me")
    assert story.set == {"Reminder about “the gutters”": "04 16:00:00"}


def test_a_loose_answer_is_read_with_the_request_that_lacked_it(story):
    story.ask("i need reminding about the gutters", 'do: remind("", "the gutters")')
    story.ask("oh i dunno four i suppose", 'do: remind("four", "the gutters")')
    assert story.set == {"Reminder about the gutters": "04 16:00:00"}


def test_a_yes_to_its_own_offer_is_read_as_that_request(story):
    story.ask("the gutters man is free at four", "say: Shall I remind you about the gutters at four?")
    story.ask("yes please that would be great", READ)
    assert story.set == {"Reminder about “the gutters”": "04 16:00:00"}


def test_a_promise_in_answer_to_talk_is_neither_spoken_nor_denied(story):
    assert story.ask("my gran is ninety and still swims", "say: I've noted that down.") == tact.HEARD
    assert story.ask("she is a marvel honestly", "say: She is. I'll remind you to call her.") == "She is."


def test_a_promise_in_answer_to_a_request_is_denied(story):
    replies = "do: none()", "say: I'll remind you.", "do: none()"
    said = story.ask("nudge me about it all at some point", *replies)
    assert (said, story.set) == (tact.NOT_DONE, {})


def test_a_call_that_is_not_on_the_conversations_menu_gets_the_likeliest_topic_a_look(story):
    story.ask(NUDGE, READ)
    story.ask("my physio was really kind to me", "say: Good.")
    story.ask("she really was", "say: Good.")
    story.ask("i'd love it if the whole business were at five", "do: move(", 'do: move("", "five")')
    assert read_by(story)[-2:] == ["conversation", "remind"]
    assert story.set == {"Reminder about the gutters": "04 17:00:00"}


@pytest.mark.parametrize(
    ("read", "said"),
    [("do: quiet()", "Okay, I'll stay quiet until 11:00 am."), ("do: none()", tact.NOT_DONE)],
)
def test_a_promise_is_made_good_if_a_topic_finds_the_request(story, read, said):
    assert story.ask("spare me the cross examination", "do: none()", "say: I'll stop asking.", read) == said
    assert read_by(story)[-2:] == ["conversation", "quiet"]


def test_the_last_topic_to_look_may_also_need_the_turn_before(story):
    story.ask("my physio swears by arnica", "say: Good.")
    readings = 'do: list_add("shopping", "that")', 'do: list_add("shopping", "arnica")'
    story.ask("the corner shop sells that apparently", "do: list_add(", *readings)
    assert read_by(story)[-3:] == ["conversation", "list_add", "list_add"]
    assert story.lists == {"shopping": ["arnica"]}


def test_being_rid_of_something_is_read_by_the_topic_that_holds_it(story):
    story.ask(NUDGE, READ)
    story.ask("the gutters are sorted so we can lose that", 'do: cancel("the gutters")')
    assert (read_by(story), story.set) == (["remind", "remind"], {})


def test_the_model_may_refuse_an_order_that_is_little_like_one(story):
    assert "can't pay, order or book" in story.ask("a pint of stout barman", "do: cannot_order()")
    assert '"cannot_order("' in story.readings[0].grammar


def test_an_order_is_refused_without_the_model(story):
    assert "can't pay, order or book" in story.ask("can you order me a pizza for tonight")
    assert story.readings == []


@pytest.mark.parametrize("said", ["i need to call my mum tonight", "gotta text sam back at some point"])
def test_a_chore_of_their_own_is_not_refused_as_if_it_were_an_order(story, said):
    assert story.ask(said, "say: Good idea.") == "Good idea."


def test_the_to_after_a_time_is_no_part_of_it(story):
    story.ask("he never answers anyway nudge me at ten to phone him", 'do: remind("at ten", "phone him")')
    assert story.set == {"Reminder to phone him": "04 10:00:00"}


def test_a_request_gives_no_fact_that_a_change_would_leave_stale(story):
    story.ask(NUDGE, READ)
    story.ask("my aunt keeps goats in wales", "say: Lovely.")
    story.until(story.stage.now + 60)
    read = [e.messages[-1]["content"] for e in story.model.requests if "keep notes" in str(e.messages[0])]
    assert read == ["Message: my aunt keeps goats in wales"]


def test_another_language_keeps_the_whole_menu(embed):
    story = Asker(embed=embed, steerable=True, language="de")
    story.ask(NUDGE, READ)
    assert read_by(story) == ["conversation"]


def test_a_yes_with_a_reservation_erases_nothing(story):
    story.ask("my cousin ulric owes me money", "say: Oh.")
    story.ask("Forget what I told you about Ulric.")
    story.ask("yes but keep the bit about the money", "do: yes()")
    assert story.holds("ulric owes")


def test_a_yes_to_a_question_that_is_no_offer_does_nothing(story):
    story.ask("Add rice to my shopping list.")
    story.ask("back from the market", "say: Did you clear your shopping list?")
    story.ask("yes i did", 'do: list_remove("shopping", "all")')
    assert story.lists == {"shopping": ["rice"]}


def test_words_that_give_no_answer_are_not_asked_the_question_again(story):
    story.ask("i need reminding about the gutters", 'do: remind("", "the gutters")')
    assert story.ask("oh look a squirrel", 'do: remind("", "the gutters")', "say: Where?") == "Where?"


def test_a_question_at_the_end_of_some_talk_is_read_by_itself(story):
    story.ask("morning it rained all night and the cat is soaked whats on", "do: agenda()")
    assert story.did == [("agenda", "done")]


def test_that_may_be_a_date_in_the_turn_before(story):
    story.ask("my aunt turns sixty on the ninth of february apparently", "say: Nice.")
    assert story.ask("what day of the week is that") == "That is Tuesday 9 February."


@pytest.mark.parametrize("words", ["how long have i got left", "how much more of this is there"])
def test_how_long_is_left_means_the_focus_session(story, words):
    story.ask(NUDGE, READ)
    story.ask("focus session for twenty minutes")
    said = story.ask(words, "do: agenda()")
    assert said == "You have 20 minutes left, until 9:20 am."


def test_a_sum_that_the_model_cannot_write_out_is_not_left_to_talk(story):
    story.ask("what is 200 plus 6 percent")
    story.model.dream = lambda request: "It is 212 / 30 = 7."
    said = story.ask("and whats that per month", "do: calculate()", "say: It is 7.")
    assert said == UNSURE
