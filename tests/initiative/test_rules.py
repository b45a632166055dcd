import pytest
from story import Story

from assistant.initiative.commitment_kinds import Condition, Reaction, Rule
from assistant.initiative.commitments import Commitments
from assistant.messages import OffRecord, Steer

PITCH = "So the plan is simple and basically we move the launch to March and tell the customers next week"
LONG = "we went on and on " * 30


def taught(*rules, **options):
    """Skips the wording, which has tests of its own."""
    story = Story(**options)
    for when, then in rules:
        Commitments(story.stage.life).add(Rule(when, then), "a rule")
    story.stage.close()
    story.stage.open()
    story.types(0, "Hello.")
    return story


def stored(story):
    commitments = Commitments(story.stage.life)
    commitments.load()
    return commitments.of(Rule)


def test_it_cuts_in_on_a_word_and_is_not_stopped_by_the_speech():
    story = Story()
    story.types(0, "Interrupt me whenever I say basically.")
    story.says(40, PITCH, 10)
    story.until(60)
    assert story.texts("say") == ["I'll cut in when you say “basically”.", "You said “basically”.", "Noted."]
    assert story.unprompted() == [(pytest.approx(43.7, abs=0.1), "rule")]
    assert not story.of("cut") + story.of("audio_pause")
    assert story.of("attend")[-1]["closely"]


def test_a_turn_that_ends_under_the_cut_in_is_answered_after_it():
    story = Story()
    story.types(0, "Interrupt me whenever I say basically.")
    story.says(40, "It is done basically")
    story.says(60, "That is basically it")
    story.until(70)
    assert [event["reason"] for event in story.of("say")[1:]] == ["rule", "reply"] * 2
    assert {request.messages[-1]["role"] for request in story.model.requests} == {"user"}
    assert not story.of("cut")


def test_it_cuts_in_on_length_once_and_after_a_restart():
    story = Story()
    story.types(0, "Stop me if I talk for more than 20 seconds.")
    story.restarts(10, 10)
    story.says(25, LONG, 15)
    story.says(60, LONG, 50)
    story.until(120)
    assert [at for at, reason in story.unprompted() if reason == "rule"] == [pytest.approx(80, abs=0.3)]


def test_a_rule_is_removed_on_the_page():
    story = Story()
    story.types(0, "Interrupt me whenever I say basically.")
    story.until(5)
    (rule,) = story.stage.loop.view()["standing"]
    story.post(6, Steer, "remove", rule["id"])
    story.restarts(10, 10)
    story.says(40, PITCH, 10)
    story.until(60)
    assert not story.of("say", reason="rule")


def test_with_rules_off_it_says_so_and_stores_nothing():
    story = Story(off=frozenset({"rules"}))
    story.types(0, "Interrupt me whenever I say basically.")
    story.says(40, PITCH, 10)
    story.until(60)
    assert "can't" in story.texts("say")[0]
    assert not story.unprompted()
    assert "rule" not in [each["kind"] for each in story.stage.loop.view()["standing"]]


def test_a_rule_taught_off_the_record_holds_only_until_it_is_back_on():
    story = Story()
    story.post(0, OffRecord, True)
    story.types(0, "Interrupt me whenever I say basically.")
    story.says(20, PITCH, 10)
    story.post(35, OffRecord, False)
    story.until(39)
    assert not any(b"basically" in file.read_bytes() for file in story.home.iterdir())
    story.says(40, PITCH, 10)
    story.until(60)
    assert "isn't saved" in story.texts("say")[1]
    assert [round(at, -1) for at, _ in story.unprompted()] == [20]


def test_a_later_request_for_quiet_holds_a_rule_back():
    story = Story()
    story.types(0, "Interrupt me whenever I say basically.")
    story.types(10, "Be quiet for an hour.")
    story.says(40, PITCH, 10)
    story.until(60)
    assert not story.unprompted()
    assert story.texts("held") == ["You said “basically”."]


def test_rules_chain_through_a_conclusion_and_the_mood():
    story = taught(
        ((Condition("mood", "low arousal"),), Reaction("say", "Take a break.")),
        ((Condition("is", "frustrated"),), Reaction("mood", "calm")),
        ((Condition("says", "whatever"),), Reaction("conclude", "frustrated")),
    )
    story.types(30, "Oh, whatever.")
    story.until(60)
    assert story.texts("say", reason="rule") == ["Take a break."]
    assert story.stage.loop.view()["conclusions"] == ["frustrated"]


def test_rules_in_a_circle_come_to_rest():
    story = taught(
        ((Condition("says", "go"),), Reaction("conclude", "tired")),
        ((Condition("is", "tired"),), Reaction("conclude", "cross")),
        ((Condition("is", "cross"),), Reaction("conclude", "tired")),
    )
    story.types(30, "Go.")
    story.until(1000)
    assert story.stage.loop.view()["conclusions"] == []


def test_both_conditions_must_hold():
    story = taught(((Condition("says", "fine"), Condition("looks", "angry")), Reaction("say", "Breathe.")))
    story.types(30, "Fine.")
    story.looks(40, "angry")
    story.types(50, "Fine.")
    story.until(55)
    assert [round(at, -1) for at, reason in story.unprompted() if reason == "rule"] == [50]


def test_a_rule_on_a_face_takes_the_place_of_its_own_remark():
    story = taught(((Condition("looks", "angry"),), Reaction("say", "Breathe.")))
    story.looks(1, "neutral")
    story.looks(60, "angry")
    story.until(200)
    assert story.unprompted() == [(65, "rule")]


def test_a_rule_on_silence_wakes_it():
    story = taught(((Condition("silent", seconds=400),), Reaction("say", "Still there?")), rest=3000)
    story.until(500)
    assert story.unprompted() == [(pytest.approx(400, abs=2), "rule")]


@pytest.mark.parametrize(("verdict", "reasons"), [("Yes", ["rule"]), ("No", [])])
def test_the_model_judges_a_long_turn_when_invited(verdict, reasons):
    story = taught(((Condition("judged", "ramble"),), Reaction("cut_in")))
    story.model.judge = lambda request: verdict
    story.says(20, LONG, 50)
    story.until(80)
    assert [reason for _, reason in story.unprompted()] == reasons


@pytest.mark.parametrize(("initiative", "cuts_in"), [(0.5, False), (1, True)])
def test_uninvited_it_cuts_in_only_when_set_to_chatty(initiative, cuts_in):
    story = taught(initiative=initiative)
    story.model.judge = lambda request: "Yes"
    story.says(20, LONG, 75)
    story.until(100)
    assert bool(story.unprompted()) == cuts_in


@pytest.mark.parametrize(
    ("words", "written", "ends"),
    [
        ("Okay, I am done rehearsing.", "", True),
        ("Thanks. The rehearsal is over.", "", True),
        ("That’s enough practice for today", 'do: rehearsal("end")', True),
        ("I'm not done rehearsing.", "say: Go on.", False),
    ],
)
def test_a_rehearsals_rules_end_with_it_and_older_ones_stay(words, written, ends):
    story = Story()
    story.model.reads = {words: written}
    story.types(0, "Interrupt me whenever I say literally.")
    story.types(10, "Let me rehearse. Stop me when I talk for over a minute.")
    story.types(20, "Stop me when I say basically.")
    story.types(30, words)
    story.until(40)
    kept = [rule.value.when[0].value for rule in stored(story)]
    assert kept == (["literally"] if ends else ["literally", "", "basically"])
    assert story.texts("say")[-1].startswith("Okay, I'll no longer cut in when you talk") == ends


def test_a_rehearsal_spares_a_rule_for_good_and_its_last_question_is_answered():
    story = Story()
    story.model.reads = {"How did I do": 'do: rehearsal("end")\ndo: answer("How did I do")'}
    story.types(0, "Let me rehearse.")
    story.types(10, "Stop me when I say basically.")
    story.types(20, "From now on, always stop me when I say literally.")
    story.types(30, "I'm done rehearsing. How did I do?")
    story.until(40)
    assert story.texts("say").count("Tell me when you're done rehearsing.") == 1
    assert story.texts("say")[-2:] == ["Okay, I'll no longer cut in when you say “basically”.", "Noted."]
    assert [rule.value.when[0].value for rule in stored(story)] == ["literally"]
