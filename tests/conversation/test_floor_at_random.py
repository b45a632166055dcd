"""What holds for the floor whatever the user does, and whenever."""

from hypothesis import given, settings
from hypothesis import strategies as st
from story import Story

from assistant.messages import Audience, Played, Problem
from perception.percepts import NoWords, Speaking

REPLIES = [
    "say: Fine.",
    "say: " + " ".join(f"n{n}" for n in range(12)) + ". And more after that.\nthought: secret",
    "say: Shall I go on?",
    "thought: secret",
    ["say: One whole sentence. And a bro", Problem("It broke off.")],
    Problem("It is down."),
]
ACTS = ["type", "speak", "mm-hmm", "cough", "reload", "report"]
GAPS = [0.01, 0.2, 0.6, 1.5, 5]


def lived(replies, acts):
    """The story, the turns that were meant for it, and the spans in which the user's voice was heard."""
    story, turns, voiced, at = Story(*replies, off=frozenset({"sleep"})), [], [], 0
    for number, (gap, act) in enumerate(acts):
        began = at = at + gap
        words = f"Tell me about topic{number}."
        turns += [words] if act in ("type", "speak") else []
        match act:
            case "type":
                story.types(at, words)
            case "speak" | "mm-hmm":
                story.says(at, words if act == "speak" else "Mm-hmm.", 1)
                voiced.append((began, at := at + 1))
            case "cough":
                story.post(at, Speaking)
                story.post(at := at + 0.4, NoWords)
                voiced.append((began, at))
            case "reload":
                story.post(at, Audience, False)
                story.post(at := at + 0.5, Audience, True)
            case "report":
                story.post(at, Played, number, gap)
    story.until(at + 60)
    story.stage.close()
    return story, turns, voiced


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(REPLIES), max_size=4),
    st.lists(st.tuples(st.sampled_from(GAPS), st.sampled_from(ACTS)), min_size=2, max_size=8),
)
def test_no_turn_is_lost_nobody_is_talked_over_and_the_floor_comes_free(replies, acts):
    story, turns, voiced = lived(replies, acts)
    assert [text for text in story.texts("heard") if text != "Mm-hmm."] == turns
    assert not [event for event in story.of("say") for a, b in voiced if a + 0.001 < event["at"] < b - 0.001]
    assert "secret" not in " ".join(story.texts("say"))

    numbers = [event["utterance"] for event in story.events if "utterance" in event]
    assert numbers == sorted(numbers)
    for cut in story.of("cut"):
        assert " ".join(story.texts("say", utterance=cut["utterance"])).startswith(cut["text"])
        assert [event for event in story.events if event.get("utterance") == cut["utterance"]][-1] is cut

    if turns:
        last = story.events.index(story.of("heard", text=turns[-1])[0])
        assert any(event["type"] == "say" and event["reason"] == "reply" for event in story.events[last:])
    assert [event["presence"] for event in story.of("presence")][-1:] in ([], ["idle"])
