from story import Story

from assistant.initiative import mood
from assistant.initiative.drives import Drives
from assistant.messages import Steer


def asked_in(preset, **options):
    story = Story(**options)
    story.post(0, Steer, "mood", preset)
    story.types(0.5, "What next?")
    story.until(2)
    return story.model.requests[-1], story.stage.loop.view()["mood"]


def test_presets_set_real_parameters():
    (creative, loose), (focused, tight), (lively, quick) = map(asked_in, ["creative", "focused", "energetic"])
    assert creative.temperature > lively.temperature > focused.temperature
    assert lively.max_tokens > focused.max_tokens
    assert loose["effects"]["recall"] > tight["effects"]["recall"]
    assert quick["effects"]["pace"] > 1
    assert "be lively, cheerful" in lively.messages[-1]["content"]


def test_with_mood_off_a_preset_changes_nothing():
    assert asked_in("creative", off=frozenset({"mood"}))[0] == asked_in("", off=frozenset({"mood"}))[0]


def test_each_emotion_names_itself():
    assert (len(mood.MODES), len(mood.EMOTIONS)) == (12, 8)
    assert [mood.Mood(True, name).emotion for name in mood.EMOTIONS] == list(mood.EMOTIONS)


def test_the_conversation_moves_it_and_it_drifts_back():
    story = Story()
    story.types(10, "I feel awful, I'm so sad and miserable today.")
    story.until(3000)
    valence = [sample["valence"] for sample in story.stage.loop.view()["mood"]["history"]]
    assert valence[1] < valence[0] - 0.1
    assert abs(valence[-1] - valence[0]) < 0.02


def test_an_appetite_grows_and_is_sated():
    drives = Drives(True)
    hungry = drives.pull("curiosity", 3000)
    drives.sate("curiosity", 3000)
    assert drives.pull("curiosity", 3000) < 1 < hungry


def test_drives_choose_what_small_talk_is_for():
    def chosen(**options):
        story = Story(initiative=1, **options)
        for at in range(0, 1200, 200):
            story.types(at, f"I am repotting fern number {at} today.")
        story.until(1200)
        return {event["because"]["drive"] for event in story.of("say", reason="idle")}

    assert len(chosen()) >= 3
    assert chosen(off=frozenset({"drives"})) == {"connection"}


def test_after_unhappy_words_small_talk_waits_unless_mood_is_off():
    def first_remark(**options):
        story = Story(initiative=1.0, **options)
        story.types(0, "This is awful, I feel miserable and hopeless about my thesis.")
        story.until(600)
        return next((at for at, why in story.unprompted() if why == "idle"), 600)

    assert first_remark() > first_remark(off=frozenset({"mood"})) + 60
