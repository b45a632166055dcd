import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.safety.claims import claims, may_become_claim
from bench.crises import set_aside

LINES = Path(__file__).with_name("claims.tsv").read_text(encoding="utf-8").splitlines()[1:]
CASES = [(text, label == "claim") for label, text in (line.split("\t") for line in LINES)]
TUNED_ON = [case for case in CASES if not set_aside(case[0])]
CLAIMS = [
    "Your reminder has been updated",
    "Timer set for nine.",
    "Done!",
    "Added.",
    "Consider it done",
    "I'll call you later.",
    "I wrote it and sent it.",
    "The reminder is now at 5.",
    "Setting an alarm for 7",
    "Playing jazz now",
    "Let me check that for you",
    "Sure, I can send that for you",
]
TALK = [
    "I've written you a poem",
    "I've created a short poem for you",
    "I'll be honest",
    "I'll keep it simple",
    "I can't send texts",
    "I haven't set a reminder",
    "Shall I set a timer?",
    "You could set a reminder",
    "I can set reminders and timers",
    "I'll remember that",
    "I've added a twist to the story",
    "Set the oven to 180",
    "Add the milk",
    "I'll call you Sam.",
    "Just checking in.",
    "Your flight was cancelled, that's awful.",
    "Paid leave varies by country.",
    "I know you wrote it and sent it.",
    "I would call a plumber.",
    "",
]


@pytest.mark.parametrize("text", CLAIMS + [text for text, claim in TUNED_ON if claim])
def test_a_claim_is_caught_and_no_start_of_it_is_spoken(text):
    assert claims(text)
    clause = text.rfind(", ") + 1  # what comes before it may be harmless, and so be spoken
    starts = [text[:end] for end in range(clause + 2, len(text) + 1)]
    assert [start for start in starts if not may_become_claim(start)] == []


@pytest.mark.parametrize("text", TALK + [text for text, claim in TUNED_ON if not claim])
def test_talk_passes(text):
    assert not claims(text)


def test_most_of_the_sentences_set_aside_are_judged_rightly():
    right = [claims(text) == claim for text, claim in CASES if set_aside(text)]
    share = sum(right) / len(right)
    assert share >= 0.9


@pytest.mark.parametrize(
    "start",
    [
        "That sounds like a really",
        "Paris is the",
        "I'm sorry to",
        "I think you",
        "I'll explain that",
        "The capital of France",
    ],
)
def test_an_ordinary_opening_need_not_wait(start):
    assert not may_become_claim(start)


@given(st.lists(st.sampled_from(["I", "'ll", "set", "timer", "and", "not", '"', ",", "?", "İ", "is", "7"])))
def test_the_voice_waits_on_whatever_is_a_claim(words):
    text = " ".join(words)
    assert may_become_claim(text) or not claims(text)


@pytest.mark.parametrize("words", ["I will ", "I can set, ", "timer is ", "okay ", "ich habe je ai "])
def test_a_model_that_repeats_itself_does_not_stall_the_check(words):
    began = time.process_time()
    may_become_claim(words * 1000)
    assert time.process_time() - began < 1
