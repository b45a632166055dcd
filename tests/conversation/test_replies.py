import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.conversation.replies import Splitter

CASES = [
    json.loads(line) for line in (Path(__file__).parents[1] / "cases/replies.jsonl").read_bytes().splitlines()
]


def split(chunks, unlabelled="say"):
    splitter = Splitter(unlabelled)
    pieces = [piece for chunk in chunks for piece in splitter.feed(chunk)] + splitter.finish()
    return [
        " ".join("".join(piece.text or " " for piece in pieces if piece.kind == kind).split())
        for kind in ("say", "thought")
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["reply"][:30])
def test_only_the_listed_words_are_spoken_wherever_the_stream_breaks(case):
    reply = case["reply"]
    for at in range(len(reply)):
        spoken, private = split([reply[:at], reply[at:]])
        assert spoken == case["spoken"]
        assert all(words in private for words in case["private"])


@pytest.mark.parametrize(
    ("reply", "spoken"),
    [
        ("say: Hello thought: secret", "Hello"),
        ("say: Hello.thought: secret", "Hello."),
        ("say: Hello. (Thought: secret)", "Hello."),
        ("say: Hello. [private thought: secret]", "Hello."),
        ("say: Hello.\nInner thought: secret", "Hello."),
        ("say: Hello.\n*thought*: secret", "Hello."),
        ("say: Hello.\nthought (private): secret", "Hello."),
        ("say: Hello. <thinking>secret. say: secret</thinking> Bye.", "Hello. Bye."),
        ("say: Hello.\n[silence]", "Hello."),
        ("say: Hello. [The user has a dog.] Bye.", "Hello. Bye."),
        ("say: Hello.\n[10:54] user: secret", "Hello."),
        ("THOUGHT : secret\nSAY : Hello.", "Hello."),
        ("1. thought: secret\n2. say: Hello.", "Hello."),
        ("thought: I could say: secret\nsay: Hello.", "Hello."),
        ("secret plans</think>Hello.", "Hello."),
        ("The secret is that they want a greeting.\nsay: Hello.", "Hello."),
        ("<think>secret, never closed", ""),
        ("thought: secret\n<think>secret</think> still secret", ""),
        ("say: Here's a thought: take a walk.", "Here's a thought: take a walk."),
        ("say: Here is what I think: yes.", "Here is what I think: yes."),
        ('say: "Hamlet" is a play (a long one).', "Hamlet is a play (a long one)."),
        ("say: [The guide](https://example.com) helps.", "[The guide](https://example.com) helps."),
        ("say: **Tip:** rest.", "**Tip:** rest."),
        ("say: That essay: fine.", "That essay: fine."),
    ],
)
def test_labels_in_other_shapes(reply, spoken):
    assert split([reply])[0] == spoken


def test_unlabelled_words_stay_private_when_nobody_asked():
    assert split(["They look busy."], unlabelled="thought") == ["", "They look busy."]


def test_spoken_words_come_out_before_the_reply_ends():
    assert "".join(piece.text for piece in Splitter().feed("say: It is blue, mainly")) == "It is blue, mainly"


PARTS = [
    "say:",
    "thought:",
    "<think>",
    "</think>",
    "\n",
    " ",
    "*",
    '"',
    "(",
    ")",
    "[",
    "]",
    ".",
    "user:",
    "th",
    "x",
]


@given(st.lists(st.sampled_from(PARTS), max_size=25))
def test_chunking_never_changes_the_result(parts):
    reply = "".join(parts)
    assert split(parts) == split([reply]) == split(list(reply))


SAY = ["say: {}.", "Say: {}!", "**say:** {}.", '- say: "{}."', "SAY : {}?"]
THINK = ["thought: {}", "(Thought: {})", "*thinking*: {}", "<think>{}</think>", "[private thought: {}]"]


@given(st.lists(st.sampled_from(SAY + THINK), max_size=8), st.integers(1, 12))
def test_each_line_goes_to_its_own_side_whole_and_in_order(shapes, chunk):
    reply = "\n".join(shape.format(f"word{n}") for n, shape in enumerate(shapes))
    sides = split(reply[at : at + chunk] for at in range(0, len(reply), chunk))
    for side, own in zip(sides, (SAY, THINK), strict=True):
        assert re.findall(r"word\d", side) == [f"word{n}" for n, shape in enumerate(shapes) if shape in own]


@given(st.lists(st.sampled_from(SAY + THINK), max_size=6), st.integers(0, 120))
def test_a_reply_cut_short_anywhere_speaks_nothing_private(shapes, length):
    reply = "\n".join(shape.format("hello" if shape in SAY else "zzz") for shape in shapes)
    assert "z" not in split([reply[:length]])[0]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=25))
def test_it_only_ever_leaves_characters_out(parts):
    reply = "".join(parts)
    for side in split(parts):
        rest = iter(reply)
        assert all(character in rest for character in side.replace(" ", ""))
