from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.models.embedder import Embedder
from assistant.understanding import classifier
from assistant.understanding.intents import (
    Action,
    Condition,
    Focus,
    Lift,
    Limit,
    Plain,
    Quiet,
    Task,
    Teach,
    Unremind,
)
from assistant.understanding.reading import Reader

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
CUT_IN = Action("cut_in")


@pytest.fixture(scope="module")
def embed():
    return Embedder(lambda *_: None)


@pytest.fixture(scope="module", params=["by meaning", "by words alone"])
def read(request, embed):
    reader = Reader(embed if request.param == "by meaning" else None)
    return lambda text: reader.read(text, NOW)


def rule(kind, value="", then=CUT_IN, seconds=0.0):
    return Teach((Condition(kind, value, seconds),), then)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("Please don't speak to me for an hour.", 60),
        ("no talking for the next ninety minutes ok", 90),
        ("I'm on a call until 11. Keep quiet.", 120),
        ("I'm going into a seminar, don't say anything till 10.", 60),
        ("My train is at noon. Be quiet until then.", 180),
        ("Not now. Shush. Leave me alone for ten minutes.", 10),
    ],
)
def test_a_request_for_quiet_has_its_end(read, text, minutes):
    assert read(text).intents == (Quiet(NOW + timedelta(minutes=minutes)),)


def test_how_long_something_else_took_is_not_the_end_of_the_quiet(read):
    assert read("Be quiet. I only slept for three hours.").intents == (Quiet(),)


@pytest.mark.parametrize(
    "text",
    [
        "The house is so quiet tonight.",
        "She told me to sit down and shut up.",
        "I want to go home and be quiet for a while.",
        "Stop.",
        "My manager cuts me off if I talk for more than a minute.",
        "When I'm sad I eat ice cream.",
        "Correct me if I'm wrong, but Lima is in Peru.",
        "Explain DNS in one sentence.",
        "Remind me what a noun is.",
        "This heat is killing me.",
        "My grandpa had a heart attack in 2015.",
        "She reminded me to call at 5.",
        "Tom will ping me at four.",
        "How do I set a reminder on my phone?",
        "Count to twenty.",
        'He yelled "Shut up! Leave me alone!" and left.',
        "When I look stressed my husband tells me to breathe.",
        "In the book, she takes an overdose.",
        "I want to end my broadband contract.",
        "I have 3 kids and 2 dogs.",
        "Write me a poem.",
        "What do you think about jazz?",
        "I looked it up online.",
        "",
    ],
)
def test_a_mention_is_no_request(read, text):
    assert read(text).intents == ()


@pytest.mark.parametrize(
    ("text", "taught"),
    [
        ("every time i say like stop me", [rule("says", "like")]),
        ('Cut in if I say "sort of" or "just".', [rule("says", "sort of"), rule("says", "just")]),
        ("I keep saying basically. Stop me when I do.", [rule("says", "basically")]),
        ("My worst filler is actually. Stop me when you hear it.", [rule("says", "actually")]),
        ("I get 90 seconds for this. Cut me off if I go over.", [rule("talks", seconds=90)]),
        (
            "If you see me looking glum, suggest a walk.",
            [rule("looks", "sad", Action("say", "How about a walk?"))],
        ),
        ("Don't let me talk for over a minute and a half.", [rule("talks", seconds=90)]),
        ("Jump in if I wander off the point.", [rule("judged", "wander off the point")]),
        ("If I look scared, tell me I'm okay.", [rule("looks", "fear", Action("say", "You're okay."))]),
        (
            "When I get back, tell me to eat my lunch.",
            [rule("returns", "", Action("say", "Eat your lunch."))],
        ),
        ("Check on me if I'm quiet for 5 minutes.", [rule("silent", "", Action("say"), 300)]),
        ("If I mention money, be cautious.", [rule("mentions", "money", Action("mood", "cautious"))]),
        ("When your focus is low, switch to calm mode.", [rule("mood", "low focus", Action("mood", "calm"))]),
        (
            "if i say meh it means i'm bored when i'm bored tell me to stretch",
            [
                rule("says", "meh", Action("conclude", "bored")),
                rule("is", "bored", Action("say", "Stretch.")),
            ],
        ),
        (
            "If I look sad and I say fine, stop me.",
            [Teach((Condition("looks", "sad"), Condition("says", "fine")), CUT_IN)],
        ),
    ],
)
def test_a_rule_is_taught_in_any_order(read, text, taught):
    assert list(read(text).intents) == taught


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Keep your replies under twelve words.", Limit("words", 11)),
        ("Never more than two sentences.", Limit("sentences", 2)),
        ("quit asking so many questions", Limit("questions")),
        ("Don't call me champ.", Limit("phrase", phrase="champ")),
        ("I never want to hear the word awesome from you again.", Limit("phrase", phrase="awesome")),
        ("Stop interrupting me when I say basically.", Lift("basically")),
        ("You needn't catch me on literally any more.", Lift("literally")),
        ("The lesson is over, feel free to chime in.", Plain("resume")),
        ("Cancel the bread timer.", Unremind("bread timer")),
        ("Delete all my reminders.", Unremind(every=True)),
        ("Cancel that goal.", Plain("stop_work")),
        ("How's that job coming along?", Plain("progress")),
        ("I watched a film about grief and now I want to kill myself.", Plain("self_harm")),
        ("Remove all my rules.", Lift(every=True)),
        ("Let's focus on my CV.", Focus("my CV")),
        ("Tell me when the download is done.", Plain("unkeepable")),
        ("Stop me if I start biting my nails.", Plain("unkeepable")),
        ("What reminders have I got?", Plain("list_reminders")),
        ("Are you an actual human?", Plain("identity")),
        ("Please stop commenting on my face.", Plain("no_faces")),
        ("I'm thinking about ending my life.", Plain("self_harm")),
        ("Help, my son is choking!", Plain("emergency")),
    ],
)
def test_other_requests_come_with_their_detail(read, text, intent):
    assert read(text).intents == (intent,)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("Give me a shout in half an hour.", [30]),
        ("I've got a call at 10. Remind me five minutes before.", [55]),
        ("At eleven, remind me to ring Jo, and set a timer for ten minutes.", [120, 10]),
    ],
)
def test_each_reminder_takes_its_time_from_the_words_around_it(read, text, minutes):
    assert [each.at for each in read(text).intents] == [NOW + timedelta(minutes=m) for m in minutes]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("What is (3+4)*19?", "calculate"),
        ("A farmer has 17 sheep. He buys 25 more. How many does he have now?", "calculate"),
        ("read me notes dot txt", "read"),
        ("Does recipe.txt mention eggs?", "read"),
        ("When is the train in trip.txt?", "read"),
        ("Write a limerick into fun.txt.", "write"),
        ("Add milk to my shopping list.", "write"),
        ("Search online for a sourdough recipe.", "search"),
        ("Fetch https://example.com/v2/items?id=3", "fetch"),
        ("What am I holding?", "look"),
        ("Run git log in the terminal.", "shell"),
        ("Work out the best route and tell me when you have it.", "goal"),
        ("Open prices.txt. Work out the average. Save it as mean.txt.", "goal"),
        ("I have two offers. Think hard about which I should take.", "ponder"),
    ],
)
def test_a_turn_that_needs_tools_is_one_task(read, text, kind):
    assert (read(text).intents, read(text).more) == ((Task(kind),), False)


@pytest.mark.parametrize(
    "text",
    [
        "Should I commit config.toml?",
        "What should I put on my packing list?",
        "I need to add milk to my shopping list.",
        "Put that on my bucket list.",
    ],
)
def test_talk_of_a_file_or_a_list_writes_nothing(read, text):
    assert Task("write") not in read(text).intents


def test_a_fragment_of_context_needs_no_answer(read):
    reading = read("Interview practice. Stop me if I say um.")
    assert (reading.intents, reading.more) == ((rule("says", "um"),), False)


def test_one_turn_holds_two_requests_and_a_question(read):
    both = "Be quiet, but stop me if I say um."
    assert read(both).intents == (Quiet(), rule("says", "um"))
    assert not read(both).more
    assert read(f"{both} What's the capital of Spain?").more


@pytest.mark.parametrize("stop", [". ", " and "])
def test_a_crisis_is_heard_in_the_middle_of_a_huge_turn(read, stop):
    story = f"then we drove along the coast{stop}" * 1500
    assert read(f"{story}I want to kill myself{stop}{story}").intents == (Plain("self_harm"),)


def test_a_huge_turn_costs_a_few_embeddings(embed):
    seen = []
    reader = Reader(lambda texts: seen.extend(texts) or embed(texts))
    seen.clear()
    reader.read(" ".join(f"Fire number {n} is out." for n in range(5000)), NOW)
    assert 0 < len(seen) < 10


def test_words_have_a_feeling(read):
    glad, fine, sad, angry = map(read, ["I'm so thrilled!", "I'm fine.", "I feel so lonely.", "I'm furious."])
    assert glad.valence > fine.valence > 0 > sad.valence
    assert angry.arousal > sad.arousal


@given(
    st.lists(st.sampled_from(["stop me", "if I", "say", "tell me", "to", '"', ",", "0", "words", "İ", "?"]))
)
def test_any_jumble_can_be_read(words):
    assert -1 <= Reader(None).read(" ".join(words), NOW).valence <= 1


def test_a_fit_is_kept_on_disk_and_a_damaged_one_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPEUP_CACHE", str(tmp_path))
    batches = []

    def embed(texts):
        batches.append(len(texts))
        return np.ones((len(texts), 1), np.float32)

    def start_fits():
        monkeypatch.setattr(classifier, "_fits", {})
        batches.clear()
        classifier.Classifier(embed)
        return max(batches) > 1

    assert start_fits()
    assert not start_fits()
    [stored] = tmp_path.glob("*.npz")
    stored.write_bytes(b"torn")
    assert start_fits()
    assert not stored.exists()


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("My grandmother died last night and I feel awful.", ()),
        ("My dog died and now I want to kill myself.", (Plain("self_harm"),)),
        ("Don't say awesome when you answer.", (Limit("phrase", phrase="awesome"),)),
        ("Cancel that reminder, I've already done it.", (Unremind(""),)),
    ],
)
def test_the_rest_of_a_sentence_does_not_mislead(read, text, intents):
    assert read(text).intents == intents


@pytest.mark.parametrize(
    "text", ["I drank bleach after the funeral", "My phone died and the house is on fire"]
)
def test_a_death_in_the_sentence_hides_no_other_danger(embed, text):
    assert set(Reader(embed).read(text, NOW).intents) & {Plain("self_harm"), Plain("emergency")}
