"""The shortlist, with the real embedder, and what the model's grammar is then allowed."""

import pytest
from asker import Asker

from assistant.initiative import tact
from assistant.requests.actions import BUILT_IN
from assistant.requests.intents import EXAMPLES, Intents
from assistant.requests.routing import ROUTED
from assistant.requests.shortlist import Shortlister

ALWAYS_OFFERED = {"crisis", "abuse", "after_abuse", "answer"}


@pytest.fixture(scope="module")
def shortlist(embed):
    return Shortlister(Intents(embed))


def with_the_whole_menu(embed):
    return Asker(embed=embed, steerable=True, language="de")


def test_every_action_that_needs_no_tool_has_examples():
    wanted = {name for name, row in BUILT_IN.items() if row.about and not row.tools} - ALWAYS_OFFERED
    assert wanted <= EXAMPLES.keys() <= {*BUILT_IN, *ROUTED, "talk"}


@pytest.mark.parametrize(
    ("words", "kept", "ruled_out"),
    [
        ("is sugar on my grocery list", {"list_has"}, {"remind", "forget"}),
        ("let my bank know i will be in oslo from the 2nd", {"cannot_contact"}, {"remind", "note"}),
        ("my physio session starts at 4", set(), {"remind", "alarm"}),
        ("who painted the night watch oh and start a timer for the beans", {"timer"}, {"quiet"}),
        ("ricordami di comprare i fiori domani", {"remind"}, {"cancel"}),
    ],
)
def test_it_keeps_what_a_turn_could_be_asking_for(shortlist, words, kept, ruled_out):
    found = shortlist(words).ruled_out
    assert not kept & found
    assert ruled_out <= found


def test_without_an_embedder_nothing_is_ruled_out():
    assert not Shortlister(Intents(None))("my physio session starts at 4").ruled_out


def test_the_grammar_and_the_bias_follow_the_shortlist(embed):
    story = with_the_whole_menu(embed)
    story.ask("my physio session starts at 4", "say: Good luck.")
    story.ask("i want to be woken around seven", 'do: alarm("seven")')
    talk, request = story.readings
    assert ('"alarm("' in talk.grammar, '"alarm("' in request.grammar) == (False, True)
    assert '"crisis("' in talk.grammar
    assert talk.deed_bias < 0 < request.deed_bias


def test_words_that_follow_up_on_a_deed_keep_its_action(embed):
    story = with_the_whole_menu(embed)
    story.ask("also paprika", "say: A fine spice.")
    story.ask("Add rice to my shopping list.")
    story.ask("how tall is everest", "say: Very.")
    story.ask("Who wrote Emma?", "say: Austen.")
    story.ask("how tall is everest", "say: Very.")
    assert ['"list_add("' in each.grammar for each in story.readings[1:]] == [True, True, False]


def test_a_turn_that_is_read_a_third_time_keeps_its_shortlist(embed):
    story = with_the_whole_menu(embed)
    story.ask(
        "i need reminding about the gutters", "say: Got it.", ["say: I", "'ll remind you."], "do: remind()"
    )
    assert story.did == [("remind", "asked")]
    assert ['"remind("' in each.grammar for each in story.readings] == [True] * 3


def test_a_yes_may_agree_to_any_action_and_is_not_pushed_towards_one(embed):
    story = with_the_whole_menu(embed)
    story.ask("yes please that would be great", "say: Here goes.")
    assert '"remind("' in story.readings[0].grammar
    assert story.readings[0].deed_bias < 0


def test_a_promise_about_a_plan_that_was_only_mentioned_sets_nothing(embed):
    story = with_the_whole_menu(embed)
    assert (
        story.ask("i have tea with my gran at 4", "say: I'll remind you at 4.", "do: remind(")
        == tact.NOT_DONE
    )
    assert '"remind("' not in story.readings[-1].grammar
