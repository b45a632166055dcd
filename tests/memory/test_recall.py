from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant.memory.recollection import Note
from assistant.text.wording import asks_about_past

DAY = timedelta(days=1)
TOLD = [
    "My dog is called Biscuit.",
    "I'm allergic to peanuts.",
    "My sister Priya lives in Lisbon.",
    "I have a job interview on Thursday at the hospital.",
    "I work as a bus driver.",
    "We went to France last summer and it rained all week.",
    "I spilled coffee on my laptop this morning.",
    "My favourite band is Radiohead.",
    "I'm learning the cello.",
    "I parked on level four.",
    "My name is Tomasz.",
    "Mum's birthday is on the 9th of March.",
    "I drive an old Volvo.",
    "The wifi password is heron42.",
    "I'm really nervous about the dentist tomorrow.",
    "What's my dog called?",
    "Tell me a joke.",
    "Good morning!",
]
FOUND = {
    "what's my dog called?": "Biscuit",
    "what is my pet's name": "Biscuit",
    "Is there any food I can't eat?": "peanuts",
    "What am I allergic to?": "peanuts",
    "Where does my sister live?": "Lisbon",
    "Where does Priya live?": "Lisbon",
    "When is my interview?": "Thursday",
    "What do I do for work?": "bus driver",
    "Which instrument am I learning?": "cello",
    "What music do I like?": "Radiohead",
    "Where did I park?": "level four",
    "What's my name?": "Tomasz",
    "When is my mother's birthday?": "9th",
    "What car do I have?": "Volvo",
    "What's the wifi password?": "heron42",
    "Do you remember what I was nervous about?": "dentist",
}
UNRELATED = [
    "what's the capital of France?",
    "get me a latte",
    "Can I have a large coffee with milk?",
    "Tell me a joke.",
    "Good morning!",
    "How are you?",
    "What's your name?",
    "How do I reverse a list in Python?",
    "What time is it?",
    "Thanks, that helps.",
    "How far away is the moon?",
    "I'm a bit tired today.",
    "What's my blood type?",
    "What's my cat called?",
    "Where does my brother live?",
    "What's my favourite colour?",
    "When is my flight?",
]


def test_only_turns_that_a_memory_bears_on_get_one(life):
    life.say(*TOLD, apart=DAY)
    missed = [turn for turn, word in FOUND.items() if word not in " ".join(life.relevant(turn))]
    stray = {turn: found for turn in UNRELATED if (found := life.relevant(turn))}
    assert len(missed) <= 1, missed
    assert not stray
    assert life.relevant("what's my dog called?") == ["My dog is called Biscuit."]


def test_talk_still_in_the_prompt_is_not_repeated_but_a_new_note_is_offered(life):
    start = life.now
    life.say("My dog is called Biscuit.")
    life.memory.add([Note("My locker code is 4471.")], life.now)
    assert life.relevant("What's my dog called?", before=start) == []
    assert life.relevant("What's my locker code?", before=start) == ["My locker code is 4471."]


def test_a_long_note_is_cut_to_its_relevant_sentence(life):
    filler = "The train was late and the carriage was full of people going to the match. " * 4
    life.memory.add([Note(f"{filler}My passport expires in October. {filler}")], life.now)
    assert life.relevant("When does my passport expire?") == ["My passport expires in October."]
    assert life.relevant("When does my passport expire?", budget=10) == []


def test_a_shared_name_leads_to_the_answer(life):
    life.say("My sister is called Priya.", *TOLD[3:], "Priya repairs violins.", apart=DAY)
    assert "Priya repairs violins." in life.recall("How does my sister earn money?", 3)


def test_an_answer_is_found_through_the_question_before_it(life):
    lines = ["Ann: Which novel are you reading?", "Raj: Middlemarch, slowly."]
    life.memory.add([Note(line, life.now - DAY) for line in lines], life.now)
    life.say(*TOLD, apart=DAY)
    assert lines[1] in life.recall("What novel is being read?", 2)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.sampled_from(['"', "a AND", "NEAR(", "text:*", "\ud800", "\0", "dog " * 9000]))
def test_any_text_can_be_heard_and_asked(life, text):
    life.say("My dog is called Biscuit.", text)
    assert len(life.recall(text, 3)) <= 3
    assert sum(map(len, life.relevant(text))) <= 300


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's my dog called?", True),
        ("where do I live", True),
        ("What did we talk about yesterday?", True),
        ("Can you remind me when my exam is?", True),
        ("Which language is it I'm studying?", True),
        ("Any idea where I left the charger?", True),
        ("Any idea what I should cook?", False),
        ("What's the capital of France?", False),
        ("How do I fix my bike?", False),
        ("Can you help with my essay?", False),
        ("What should I cook for my sister?", False),
        ("My dog is ill.", False),
    ],
)
def test_questions_about_the_users_own_life_are_recognised(text, expected):
    assert asks_about_past(text) == expected
