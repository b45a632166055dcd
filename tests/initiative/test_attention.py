from story import Story

from assistant.initiative import attention
from assistant.initiative.attention import Item, Workspace
from assistant.initiative.meaning import Meaning
from assistant.messages import Noticed

OFF = frozenset({"attention"})


def workspace(*items):
    space = Workspace(True, Meaning(None))
    for item in items:
        space.add(item)
    return space


def test_seven_win_and_the_users_words_are_always_one():
    space = workspace(
        Item("turn", "hm", 0), *(Item("percept", f"n{n}", 500, urgency=n / 12) for n in range(12))
    )
    assert [item.text for item in space.winners(500)] == ["hm", "n11", "n10", "n9", "n8", "n7", "n6"]


def test_winners_share_a_token_budget():
    space = workspace(*(Item("percept", str(n) * 200, 0, urgency=1) for n in range(5)))
    assert 0 < sum(item.tokens for item in space.winners(0)) <= attention.BUDGET


def test_what_has_faded_does_not_reach_the_model_unless_attention_is_off():
    for off, reaches in (frozenset(), False), (OFF, True):
        story = Story(off=off)
        story.post(5, Noticed, "kettle", "It has boiled", 0.3)
        story.post(280, Noticed, "door", "It is open", 0.3)
        story.types(290, "Anything new?")
        story.until(291)
        assert "It is open" in story.prompt("user")[-1]
        assert ("It has boiled" in story.prompt("user")[-1]) == reaches


def test_a_focus_shuts_out_what_is_beside_the_point():
    story = Story()
    story.types(0, "Focus on the talk.")
    story.post(5, Noticed, "kettle", "It has boiled", 0.3)
    story.post(5, Noticed, "calendar", "Talk moved", 0.3)
    story.types(10, "Right, where were we?")
    story.until(11)
    told = story.prompt("user")[-1]
    assert "Talk moved" in told
    assert "boiled" not in told
    assert story.stage.loop.view()["focus"] == "the talk"


def test_an_urgent_percept_is_passed_on():
    story = Story()
    story.types(0, "Hello.")
    story.post(60, Noticed, "build", "The tests failed.", 0.9)
    story.until(70)
    assert story.texts("say", reason="result") == ["News from build: The tests failed."]


def test_words_and_a_face_that_disagree_are_bound_into_one_item():
    story = Story()
    story.looks(0, "neutral")
    story.looks(10, "sad")
    story.types(15, "I'm fine")
    story.until(16)
    items = {item["kind"]: item["text"] for item in story.stage.loop.view()["workspace"]["items"]}
    assert items["bound"] == 'they said "I\'m fine" while looking sad'
    assert "percept" not in items
    assert items["bound"] in story.prompt("user")[-1]


def test_a_face_that_keeps_following_a_subject_becomes_a_counted_inference():
    story = Story()
    story.looks(0, "neutral")
    for n, text in enumerate(
        ["The landlord rang.", "Another landlord letter.", "Off to the landlord.", "Landlord!"]
    ):
        story.types(100 * n + 10, text)
        story.looks(100 * n + 15, "angry")
        story.looks(100 * n + 25, "neutral")
        story.until(100 * n + 90)
        assert bool(story.stage.loop.view()["patterns"]) == (n >= 2)
    (pattern,) = story.stage.loop.view()["patterns"]
    assert "“landlord” 4 times out of 4" in pattern
    assert {each.trust for each in story.stage.life.memory.matches("a possible cause")} == {"inference"}


def test_a_resting_face_is_learnt_and_kept():
    for off, remarks in (frozenset(), 0), (OFF, 1):
        story = Story(off=off)
        story.looks(0, "sad")
        story.looks(700, "neutral")
        story.restarts(710, 10)
        story.types(730, "Hello.")
        story.looks(800, "sad")
        story.until(900)
        assert (
            len([at for at, reason in story.unprompted() if reason == "expression" and at > 800]) == remarks
        )


def test_a_strangers_first_face_is_not_remarked_on_even_after_a_short_break():
    story = Story()
    story.looks(0, "angry")
    story.types(5, "Hello.")
    story.looks(70, "neutral")
    story.looks(74, "angry")
    story.until(200)
    assert not story.of("say", reason="expression")
